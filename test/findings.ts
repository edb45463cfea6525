import { newId } from "@/lib/core/ids";
import { saveFinding } from "@/lib/flow/findings";
import { defuseNow } from "@/lib/masking/planted/defuse";
import type { TestGate } from "./gate";

/** Saves what is found in a text as if the agent had just read it. Resolves to whether anything was kept. */
export function plantFinding({ context }: TestGate, agentId: string, text: string, tool = "app__get") {
  const identity = { traceId: newId("call", context.clock.now()), agentId, runId: agentId, tool };
  return saveFinding(context, context.db, identity, defuseNow(text, "public").findings);
}
