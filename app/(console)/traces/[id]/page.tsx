import { consolePage } from "@/app/_console/console-page";
import { explainCode } from "@/components/traces/codes";
import { REMOVED_AGENT, statusLabels, TraceStatusBadge, UNKNOWN_TOOL } from "@/components/traces/labels";
import { Payload } from "@/components/traces/payload";
import { Timeline } from "@/components/traces/timeline";
import { TraceFacts } from "@/components/traces/trace-facts";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { nameActors } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { getTrace } from "@/lib/insights/traces";

export const metadata = { title: "Trace" };

/** An agent that retries in a loop adds a record each time. */
const MOST_JOINS_SHOWN = 10;

export default consolePage<{ id: string }>("any role", async ({ context, actor, params }) => {
  const trace = await getTrace(context, actor, params.id);
  const { records, tool, status, code } = trace;
  const triedBy = records[0]?.triedBy ?? null;
  const nameOf = await nameActors(context, [triedBy, ...records.map(({ actorId }) => actorId)]);
  const args = records.find((record) => record.arguments)?.arguments;
  const sent = records.findLast((record) => record.sentArguments)?.sentArguments;
  const result = records.find((record) => record.result)?.result;
  const leftOut = new Set(records.filter(({ kind }) => kind === "call.joined").slice(MOST_JOINS_SHOWN));
  const unnamed = tool ? "" : " The name that it asked for is its own text, and is not stored.";
  return (
    <>
      <PageHeader
        back={{ label: "Traces", href: "/traces" }}
        title={tool ? <span className="font-mono text-[0.92em]">{tool}</span> : UNKNOWN_TOOL}
        status={<TraceStatusBadge status={status} />}
        description={
          triedBy
            ? `${nameOf(triedBy)} tried this call from the console.`
            : `${trace.agent ?? REMOVED_AGENT} made this call.${unnamed}`
        }
      />
      {code && <Notice tone={statusLabels[status].tone}>{explainCode(code) ?? code}</Notice>}
      <div className="grid items-start gap-x-10 gap-y-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <Section
          title="Timeline"
          description={
            leftOut.size > 0 &&
            `Left out: ${leftOut.size.toLocaleString("en")} more identical calls that joined this one.`
          }
        >
          <Timeline
            records={records.filter((record) => !leftOut.has(record))}
            nameOf={nameOf}
            seesPolicy={may(actor, "see the policy")}
          />
        </Section>
        <div className="flex flex-col gap-6">
          <Section title="Call">
            <TraceFacts trace={trace} />
          </Section>
          <Section
            title="Payloads"
            description="Values are never stored in a trace: only each part's type and length, and a digest that equal payloads share."
          >
            {args && <Payload title="Arguments" payload={args} />}
            {sent && <Payload title="As rules changed them" payload={sent} />}
            {result && <Payload title="Result" payload={result} />}
          </Section>
        </div>
      </div>
    </>
  );
});
