import type { Context } from "@/lib/context";
import type { TraceView } from "./trace-schemas";

/** A model call ends within the wait for its proposals, so its last record is never far behind theirs. */
const RECORDS_SEARCHED = 20_000;

/** The model call that proposed a tool call. The caller must be allowed to see the trace. */
export async function findProposer({ db }: Context, { id, agentId, entry, model }: TraceView) {
  if (entry !== "llm" || model) return undefined;
  const [proposer] = await db.$queryRaw<{ id: string; tool: string }[]>`
    SELECT trace_id AS id, tool FROM (
      SELECT trace_id, tool, kind, data FROM records
      WHERE agent_id = ${agentId} AND id > (SELECT min(id + 0) FROM records WHERE trace_id = ${id})
      ORDER BY id LIMIT ${RECORDS_SEARCHED}) AS later
    WHERE kind = 'model.ended' AND strpos(data::text, ${id}) > 0 LIMIT 1`;
  return proposer;
}
