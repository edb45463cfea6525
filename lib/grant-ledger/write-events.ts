import type { Effect } from "@/lib/db/generated/enums";
import type { Change } from "@/lib/records/change";
import type { Explanation } from "./attribution";

export interface LedgerEvent extends Explanation {
  agentId: string;
  agentName: string;
  teamId: string | null;
  tool: string;
  effect: Effect;
  delta: 1 | -1;
}

/** A wildcard given to a large team can make hundreds of thousands of events. */
const BATCH = 20_000;

/** Appends the events, and moves the table of granted tools along with them. A tool's removal precedes its addition. */
export async function writeEvents({ db, actor, now }: Change, events: LedgerEvent[]): Promise<void> {
  for (let start = 0; start < events.length; start += BATCH) {
    const batch = JSON.stringify(events.slice(start, start + BATCH));
    await db.$executeRaw`
      WITH written AS (
        INSERT INTO grant_events
          (at, actor_id, via, agent_id, agent_name, team_id, tool, effect, delta, route, cause, pattern, approval_id)
        SELECT ${now}, ${actor.id}, ${actor.via}, event.* FROM json_to_recordset(${batch}::json) AS event (
          "agentId" text, "agentName" text, "teamId" text, tool text, effect "Effect", delta smallint,
          route "GrantRoute", cause text, pattern text, "approvalId" text)
        RETURNING agent_id, tool, effect, delta, route, at
      ), taken AS (
        DELETE FROM granted_tools AS held USING written
        WHERE delta < 0 AND (held.agent_id, held.tool, held.effect) = (written.agent_id, written.tool, written.effect)
      )
      INSERT INTO granted_tools (agent_id, tool, effect, route, since)
      SELECT agent_id, tool, effect, route, at FROM written WHERE delta > 0`;
  }
}
