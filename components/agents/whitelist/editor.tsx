"use client";

import { Blocks } from "lucide-react";
import { useMemo, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import type { Holder } from "@/lib/agents/grants";
import { type Edits, WhitelistDraft } from "@/lib/agents/whitelist-draft";
import type { WhitelistView } from "@/lib/agents/whitelist-views";
import { ExpiringGrants } from "./expiring-grants";
import { PatternList, UnmatchedNotice } from "./pattern-list";
import { SaveBar } from "./save-bar";
import { ToolBrowser } from "./tool-browser";

interface WhitelistEditorProps {
  holder: Holder;
  /** The agent's or the team's. */
  name: string;
  whitelist: WhitelistView;
  /** Left out for someone who may only look. */
  edit?: Action;
  setExpiry?: Action;
}

export function WhitelistEditor({ holder, name, whitelist, edit, setExpiry }: WhitelistEditorProps) {
  const [edits, setEdits] = useState<Edits>(new Map());
  const draft = useMemo(() => new WhitelistDraft(whitelist, edits), [whitelist, edits]);
  const unsaved = draft.add.length + draft.remove.length > 0;
  useLeaveWarning(unsaved, "whitelist");

  function setGranted(patterns: string[], granted: boolean) {
    setEdits((before) => new Map([...before, ...patterns.map((pattern) => [pattern, granted] as const)]));
  }
  const editing = { draft, setGranted: edit && setGranted };

  return (
    <div className="flex flex-col gap-5">
      <UnmatchedNotice whitelist={whitelist} />
      <ExpiringGrants holder={holder} grants={whitelist.grants} setExpiry={setExpiry} />
      {whitelist.tools.length > 0 ? (
        <ToolBrowser tools={whitelist.tools} {...editing} />
      ) : (
        <NoTools editable={Boolean(edit)} />
      )}
      <PatternList {...editing} />
      {edit && unsaved && (
        <SaveBar holder={holder} name={name} draft={draft} edit={edit} reset={() => setEdits(new Map())} />
      )}
    </div>
  );
}

function NoTools({ editable }: { editable: boolean }) {
  return editable ? (
    <EmptyState
      icon={Blocks}
      title="The catalog is empty"
      action={<ButtonLink href="/catalog">Open the catalog</ButtonLink>}
    >
      Add a source, and its tools can be granted here.
    </EmptyState>
  ) : (
    <EmptyState icon={Blocks} title="No tools granted">
      An admin chooses the tools.
    </EmptyState>
  );
}
