import { ChevronRight } from "lucide-react";
import { Code, CodeBlock } from "@/components/ui/code";
import type { Filter } from "@/components/ui/filter-bar";
import { AbsoluteTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { Actor } from "@/lib/core/actor";
import type { ChangeSubject, ChangeView } from "@/lib/insights/changes";
import { describeChange } from "./sentences";

/** A record can list every tool of a source, and a page holds fifty records. */
const MOST_CHARACTERS = 10_000;

const subjectLabels: Record<ChangeSubject, string> = {
  agent: "Agents",
  grant: "Grants",
  team: "Teams",
  source: "Sources",
  tool: "Tools",
  policy: "Policy",
  user: "Users",
  session: "Sign-ins",
  sso: "Single sign-on",
  channel: "Notification channels",
  limits: "Limits",
  masking: "Masking",
  payload: "Erasures",
  capture: "Raw capture",
  run: "Runs started",
};

export const subjectFilter: Filter = {
  name: "subject",
  label: "Subject",
  any: "All changes",
  options: Object.entries(subjectLabels).map(([value, label]) => ({ value, label })),
};

export const routeLabels: Record<Actor["via"], string> = {
  console: "in the console",
  api: "by the API",
  file: "by the file",
  cli: "by the CLI",
  system: "automatically",
};

export function ChangeList({ changes, nameOf }: { changes: ChangeView[]; nameOf(id: string): string }) {
  return (
    <ol aria-label="Changes" className="divide-y overflow-hidden rounded-lg border">
      {changes.map((change) => {
        const { who, did } = describeChange(change, nameOf);
        return (
          <li key={change.id}>
            <details className="group">
              <summary
                data-row-link
                className="flex list-none gap-2 px-3 py-2.5 -outline-offset-2 hover:bg-subtle"
              >
                <ChevronRight
                  aria-hidden
                  className="mt-0.75 size-3.5 shrink-0 text-muted group-open:rotate-90"
                />
                <span className="flex min-w-0 flex-1 gap-x-6 max-lg:flex-col">
                  <span className="wrap-anywhere flex-1">
                    <VisibleText text={who} className="font-medium" /> <VisibleText text={did} />
                  </span>
                  <span className="flex flex-wrap gap-x-3 text-muted text-xs leading-5">
                    <span>{routeLabels[change.data.via as Actor["via"]]}</span>
                    <AbsoluteTime at={change.at} />
                  </span>
                </span>
              </summary>
              <div className="px-3 pb-3">
                <RecordText change={change} />
              </div>
            </details>
          </li>
        );
      })}
    </ol>
  );
}

function RecordText({ change }: { change: ChangeView }) {
  const text = JSON.stringify(change, null, 2);
  return (
    <>
      <CodeBlock label={`record ${change.id}`} text={text.slice(0, MOST_CHARACTERS).toWellFormed()} />
      {text.length > MOST_CHARACTERS && (
        <p className="mt-2 text-muted text-xs">
          This is the start of a long record. <Code>gatehouse audit export</Code> prints all of it.
        </p>
      )}
    </>
  );
}
