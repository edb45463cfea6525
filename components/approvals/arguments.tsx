"use client";

import { Braces, LoaderCircle } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { parseStored } from "@/lib/json/stored";
import type { JsonObject } from "@/lib/json/value";
import { ArgumentList } from "./argument-list";
import { readableJson } from "./argument-text";
import { LongText } from "./long-text";

/** JSON text, which keeps numbers exact. Large arguments are fetched once, not with every refresh of the page. */
export type ArgumentSource = { text: string } | "large" | "erased";

interface ArgumentsProps {
  approvalId: string;
  source: ArgumentSource;
  read: Action<string>;
}

/** Keeps what it first received, so a refresh neither changes nor removes what a person is reading. */
export function Arguments({ approvalId, source, read }: ArgumentsProps) {
  const [text, setText] = useState(typeof source === "object" ? source.text : undefined);
  const { run, error } = useAction(read, { onSuccess: setText });
  const load = () => run({ id: approvalId });
  const loadIfLarge = useEffectEvent(() => source === "large" && load());
  useEffect(() => void loadIfLarge(), []);

  if (text !== undefined) return <ExactArguments text={text} erased={source === "erased"} />;
  if (source === "erased") {
    return (
      <Section
        title="Arguments"
        description="They are erased when a call ends or is held again. Its trace keeps their shape and digest."
      />
    );
  }
  return (
    <Section title="Arguments">
      {error ? (
        <Notice
          tone="danger"
          action={
            <Button size="sm" onClick={load}>
              Try again
            </Button>
          }
        >
          {error}
        </Notice>
      ) : (
        <p role="status" className="flex items-center gap-2 rounded-lg border p-3 text-muted">
          <LoaderCircle aria-hidden className="size-3.5 animate-spin" /> Loading the arguments, which are
          large…
        </p>
      )}
    </Section>
  );
}

function ExactArguments({ text, erased }: { text: string; erased: boolean }) {
  const [asJson, setAsJson] = useState(false);
  const args = useMemo(() => parseStored<JsonObject>(text), [text]);
  const json = useMemo(() => asJson && readableJson(args), [asJson, args]);
  const actions = (
    <>
      <Button
        size="sm"
        aria-pressed={asJson}
        onClick={() => setAsJson(!asJson)}
        className="aria-pressed:bg-hover"
      >
        <Braces aria-hidden /> JSON
      </Button>
      <CopyButton text={text} label="Copy the arguments as JSON" />
    </>
  );
  return (
    <Section
      title="Arguments"
      description={
        erased
          ? "Gatehouse has erased them. They remain only on this open page."
          : "Exactly what the tool receives."
      }
      actions={actions}
    >
      {json ? (
        <div className="rounded-lg border bg-subtle px-3 py-2 font-mono text-xs leading-5">
          <LongText text={json} />
        </div>
      ) : (
        <ArgumentList args={args} />
      )}
    </Section>
  );
}
