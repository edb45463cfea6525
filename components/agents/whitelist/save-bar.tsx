import { countOf } from "@/components/catalog/labels";
import type { Action } from "@/components/ui/action-result";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { Holder } from "@/lib/agents/grants";
import { isWildcard } from "@/lib/agents/whitelist";
import type { WhitelistDraft } from "@/lib/agents/whitelist-draft";
import type { GrantableTool } from "@/lib/agents/whitelist-views";
import { DurationField, readSeconds } from "./duration-field";
import { ToolBadges } from "./tool-badges";

const MOST_LISTED = 100;
const RANKS = { wildcard: 0, destructive: 1, write: 2, read: 3, idle: 4 };

interface SaveBarProps {
  holder: Holder;
  name: string;
  draft: WhitelistDraft;
  edit: Action;
  reset(): void;
}

export function SaveBar({ holder, name, draft, edit, reset }: SaveBarProps) {
  const { add, remove } = draft;
  const { gained, lost } = draft.difference();
  const destructive = gained.filter(({ effect }) => effect === "destructive").length;

  const toolNames = new Set([...gained, ...lost].map((tool) => tool.name));
  const others = (patterns: string[]) => patterns.filter((pattern) => !toolNames.has(pattern));

  return (
    <div className="sticky bottom-4 z-20 flex flex-wrap items-center justify-end gap-2 rounded-lg border border-line-strong bg-raised px-3 py-2 shadow-overlay">
      <p role="status" className="mr-auto flex flex-wrap items-center gap-x-2">
        <span className="font-medium">Not saved:</span> {countOf(gained.length, "tool")} added,{" "}
        {lost.length.toLocaleString("en")} removed
        {destructive > 0 && <Badge tone="danger">{destructive.toLocaleString("en")} destructive</Badge>}
      </p>
      <Button variant="ghost" onClick={reset}>
        Discard
      </Button>
      <FormDialog
        trigger={<Button variant="primary">Review changes</Button>}
        title={`Change the whitelist of ${name}?`}
        description={
          "teamId" in holder ? "It applies at once, to every agent in the team." : "It applies at once."
        }
        submit="Save whitelist"
        wide
        action={edit}
        values={{ holder, add, remove }}
        toInput={readSeconds}
        success="Whitelist saved"
        onSuccess={reset}
      >
        {destructive > 0 && (
          <Notice tone="danger" title={`This grants ${countOf(destructive, "destructive tool")}`}>
            By default, a call to one is held until a person approves it.
          </Notice>
        )}
        <Changes title="Added" patterns={others(add)} tools={gained} />
        <Changes title="Removed" patterns={others(remove)} tools={lost} />
        {add.length > 0 && <DurationField label="The added grants last" />}
      </FormDialog>
    </div>
  );
}

/** The riskiest come first, since a long list is cut short. */
function Changes({ title, patterns, tools }: { title: string; patterns: string[]; tools: GrantableTool[] }) {
  const toolRows = tools.map((tool) => ({
    name: tool.name,
    key: `${tool.kind} ${tool.name}`,
    rank: RANKS[tool.effect],
    badges: <ToolBadges tool={tool} />,
  }));
  const patternRows = patterns.map((name) => ({
    name,
    key: name,
    rank: isWildcard(name) ? RANKS.wildcard : RANKS.idle,
    badges: <Badge>{isWildcard(name) ? "Wildcard" : "Changes no access"}</Badge>,
  }));
  const rows = [...toolRows, ...patternRows].sort((a, b) => a.rank - b.rank);
  if (rows.length === 0) return null;

  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="font-medium">{title}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <ul aria-label={title} tabIndex={0} className="max-h-56 divide-y overflow-y-auto rounded-md border">
        {rows.slice(0, MOST_LISTED).map(({ key, name, badges }) => (
          <li key={key} className="flex min-h-8 items-center gap-1.5 px-3">
            <span className="wrap-anywhere mr-auto font-mono text-xs">{name}</span>
            {badges}
          </li>
        ))}
        {rows.length > MOST_LISTED && (
          <li className="px-3 py-1.5 text-muted">
            and {(rows.length - MOST_LISTED).toLocaleString("en")} more
          </li>
        )}
      </ul>
    </div>
  );
}
