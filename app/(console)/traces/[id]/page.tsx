import { consolePage } from "@/app/_console/console-page";
import { ErasePayloads } from "@/components/audit/erase-payloads";
import { OpenCapture } from "@/components/capture/open-capture";
import { FindingCard } from "@/components/findings/finding-card";
import { ExportCase } from "@/components/replay/export-case";
import { explainCode } from "@/components/traces/codes";
import { FlowRows } from "@/components/traces/flow-rows";
import { nameOfCall, REMOVED_AGENT, statusLabels, TraceStatusBadge } from "@/components/traces/labels";
import { ModelSections } from "@/components/traces/model-call";
import { Payloads } from "@/components/traces/payload";
import { StoppedCalls } from "@/components/traces/stopped-calls";
import { Timeline } from "@/components/traces/timeline";
import { TraceFacts } from "@/components/traces/trace-facts";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { listCaptures } from "@/lib/audit/capture";
import { nameActors } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { listFindings } from "@/lib/flow/findings-views";
import { findProposer } from "@/lib/insights/proposer";
import { getTrace, listTraces } from "@/lib/insights/traces";
import { erasePayloadsAction, openCaptureAction } from "../../audit/actions";
import { dismissFindingAction } from "../../findings/actions";
import { exportCaseAction } from "../../policy/replay-actions";

export const metadata = { title: "Trace" };

/** An agent that retries in a loop adds a record each time. */
const MOST_JOINS_SHOWN = 10;
const MOST_STOPPED_SHOWN = 5;

export default consolePage<{ id: string }>("any role", async ({ context, actor, params }) => {
  const trace = await getTrace(context, actor, params.id);
  const { records, tool, status, code, model } = trace;
  const triedBy = records[0]?.triedBy ?? null;
  const [findings, stopped, proposer] = await Promise.all([
    listFindings(context, actor, { call: trace.id }),
    listTraces(context, actor, { cause: trace.id, limit: MOST_STOPPED_SHOWN }),
    findProposer(context, trace),
  ]);
  const nameOf = await nameActors(context, [
    triedBy,
    ...records.map(({ actorId }) => actorId),
    ...findings.items.map(({ dismissedBy }) => dismissedBy),
  ]);
  const { flow, observed } = records.findLast((record) => record.flow) ?? {};
  const isCaptured =
    may(actor, "capture raw calls") &&
    (await listCaptures(context, actor, { call: trace.id })).items.length > 0;
  const leftOut = new Set(records.filter(({ kind }) => kind === "call.joined").slice(MOST_JOINS_SHOWN));
  const unnamed = tool ? "" : " The name that it asked for is its own text, and is not stored.";
  return (
    <>
      <PageHeader
        back={{ label: "Traces", href: "/traces" }}
        title={tool ? <span className="font-mono text-[0.92em]">{tool}</span> : nameOfCall(trace)}
        status={<TraceStatusBadge status={status} />}
        description={
          triedBy
            ? `${nameOf(triedBy)} tried this call from the console.`
            : `${trace.agent ?? REMOVED_AGENT} made this call${model ? " to a model" : ""}.${unnamed}`
        }
        actions={
          may(actor, "see the policy") && (
            <>
              {tool && !model && trace.agent && <ExportCase id={trace.id} write={exportCaseAction} />}
              {isCaptured && <OpenCapture callId={trace.id} open={openCaptureAction} />}
              {may(actor, "erase payloads") && (
                <ErasePayloads scope="trace" id={trace.id} erase={erasePayloadsAction} />
              )}
            </>
          )
        }
      />
      {code && <Notice tone={statusLabels[status].tone}>{explainCode(code) ?? code}</Notice>}
      <div className="grid items-start gap-x-10 gap-y-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="flex min-w-0 flex-col gap-6">
          {flow && (
            <Section title="Flow control">
              <FlowRows flow={flow} observed={observed} />
            </Section>
          )}
          {findings.items.length > 0 && (
            <Section title="Planted instructions">
              {findings.items.map((finding) => (
                <FindingCard
                  key={finding.id}
                  finding={finding}
                  nameOf={nameOf}
                  linksTool={may(actor, "see the catalog")}
                  dismiss={may(actor, "dismiss findings") ? dismissFindingAction : undefined}
                />
              ))}
            </Section>
          )}
          <StoppedCalls cause={trace.id} stopped={stopped} />
          {model && <ModelSections model={model} />}
          <Payloads records={records} />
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
        </div>
        <Section title="Call">
          <TraceFacts trace={trace} proposer={proposer} />
          <p className="border-t pt-2.5 text-muted text-xs">
            {model
              ? "A trace keeps no text of a prompt, a reply or its reasoning."
              : "A trace keeps arguments and results fully masked, whatever the agent was shown."}
          </p>
        </Section>
      </div>
    </>
  );
});
