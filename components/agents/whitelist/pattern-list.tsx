import { X } from "lucide-react";
import { type SubmitEvent, useMemo, useState } from "react";
import { countOf } from "@/components/catalog/labels";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { grantPatternSchema } from "@/lib/agents/whitelist";
import { WhitelistDraft } from "@/lib/agents/whitelist-draft";
import type { WhitelistView } from "@/lib/agents/whitelist-views";
import { describeOrigin, type Editing, originHints } from "./editing";

/** Wildcards, and grants that match no tool. */
export function PatternList({ draft, setGranted }: Editing) {
  const patterns = useMemo(() => draft.patterns(), [draft]);
  if (patterns.length === 0 && !setGranted) return null;

  return (
    <Section
      title="Patterns"
      description="A wildcard also covers tools that appear later, once an admin has accepted them."
    >
      {patterns.length > 0 && (
        <ul aria-label="Patterns" className="divide-y rounded-lg border">
          {patterns.map(({ matches, ...grant }) => (
            <li
              key={`${grant.from} ${grant.pattern}`}
              className="flex min-h-9 flex-wrap items-center gap-x-2.5 px-3 py-1"
            >
              <span className="wrap-anywhere mr-auto font-mono text-xs">{grant.pattern}</span>
              {matches > 0 ? (
                <span className="text-muted">{countOf(matches, "tool")}</span>
              ) : (
                <Badge tone="warning">Matches nothing</Badge>
              )}
              {grant.from !== "console" && (
                <Badge title={originHints[grant.from]}>{describeOrigin(grant)}</Badge>
              )}
              {grant.from === "console" && setGranted && (
                <Button
                  variant="ghost"
                  size="icon"
                  aria-label={`Remove ${grant.pattern}`}
                  onClick={() => setGranted([grant.pattern], false)}
                  className="-mr-1.5"
                >
                  <X aria-hidden />
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
      {setGranted && <PatternForm add={(pattern) => setGranted([pattern], true)} />}
    </Section>
  );
}

/** The list of patterns may be far below. This goes by what is saved, so that no row moves during an edit. */
export function UnmatchedNotice({ whitelist }: { whitelist: WhitelistView }) {
  const patterns = useMemo(() => new WhitelistDraft(whitelist, new Map()).patterns(), [whitelist]);
  const unmatched = patterns.filter(({ matches }) => matches === 0).length;
  if (unmatched === 0) return null;
  return <Notice tone="warning">No tool matches {countOf(unmatched, "grant")}. See Patterns, below.</Notice>;
}

function PatternForm({ add }: { add(pattern: string): void }) {
  const [error, setError] = useState<string>();

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const parsed = grantPatternSchema.safeParse(new FormData(event.currentTarget).get("pattern"));
    setError(parsed.error && `A pattern ${parsed.error.issues[0]?.message}`);
    if (!parsed.success) return;
    add(parsed.data);
    event.currentTarget.reset();
  }

  return (
    <form onSubmit={submit} className="flex items-start gap-2">
      <Field label="Pattern" name="pattern" error={error} className="w-64 [&>label]:sr-only">
        <Input
          placeholder="source__list_*"
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          className="font-mono"
        />
      </Field>
      <Button type="submit">Add pattern</Button>
    </form>
  );
}
