import type { ReactNode } from "react";
import type { PageRequest } from "@/app/_console/console-page";
import { ErasePayloads } from "@/components/audit/erase-payloads";
import { CaptureList } from "@/components/capture/capture-list";
import { StartCapture } from "@/components/capture/start-capture";
import { Section } from "@/components/ui/section";
import type { AgentView } from "@/lib/agents/agent-views";
import { capturingOf, listCaptures } from "@/lib/audit/capture";
import { CAPTURE_LIMITS } from "@/lib/records/captures";
import { erasePayloadsAction, setCaptureAction } from "../../audit/actions";

export async function payloadsTab(
  { context, actor, query }: PageRequest<object>,
  { id }: AgentView,
): Promise<ReactNode> {
  const captures = await listCaptures(context, actor, { agent: id, cursor: query.cursor, limit: 25 });
  return (
    <div className="flex max-w-3xl flex-col gap-8">
      <Section
        title="Raw capture"
        description={`To reproduce a failure exactly, keep some calls’ arguments and results unmasked. They are encrypted, and erased within ${CAPTURE_LIMITS.days} days.`}
        actions={!capturingOf(context, id) && <StartCapture agentId={id} set={setCaptureAction} />}
      >
        <CaptureList captures={captures} />
      </Section>
      <Section
        title="Erasure"
        description="Erase what is kept of the arguments and results of all this agent’s calls so far, in every run."
        actions={<ErasePayloads scope="agent" id={id} erase={erasePayloadsAction} />}
      />
    </div>
  );
}
