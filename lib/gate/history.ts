import { dispatchesWithDigest } from "@/lib/approvals/unknown-calls";
import type { Context } from "@/lib/context";
import { coalesce } from "@/lib/core/coalesce";
import { processIsGone } from "@/lib/db/signals";

export interface HistoryQuestion {
  openKey: string;
  agentId: string;
  tool: string;
  argumentsDigest: string;
}

/** What the database knows of calls identical to one that is being judged. */
export interface History {
  /** The held call that it would join. */
  heldCallId: string | null;
  /** Those that were sent, with no known outcome. They count for the agent in any of its runs. */
  unknownCallIds: string[];
}

/** SQL for rows whose process has died or, if it is this one ($1), has given up on them ($2). */
export const IS_ABANDONED = `CASE WHEN process_id = $1 THEN call_id = ANY ($2) ELSE ${processIsGone("process_id")} END`;

const QUERY = `
  SELECT
    (SELECT id FROM held_calls WHERE open_key = asked."openKey") AS "heldCallId",
    ARRAY(
      SELECT call_id FROM ${dispatchesWithDigest('asked."argumentsDigest"')}
      WHERE agent_id = asked."agentId" AND tool = asked.tool AND (unknown OR ${IS_ABANDONED})
    ) AS "unknownCallIds"
  FROM ROWS FROM (json_to_recordset($3::json) AS ("openKey" text, "agentId" text, tool text, "argumentsDigest" text))
    WITH ORDINALITY AS asked("openKey", "agentId", tool, "argumentsDigest", position)
  ORDER BY position`;

/** Never answers from a cache, since another process may know better. Concurrent calls share one query. */
export class HistoryReader {
  readonly #context: Pick<Context, "gatePool" | "processId">;
  readonly #unrecorded: ReadonlySet<string>;
  #questions: HistoryQuestion[] = [];
  readonly #askDatabase = coalesce(() => this.#query());

  constructor(context: Pick<Context, "gatePool" | "processId">, unrecorded: ReadonlySet<string>) {
    this.#unrecorded = unrecorded;
    this.#context = context;
  }

  async read(question: HistoryQuestion): Promise<History> {
    const position = this.#questions.push(question) - 1;
    const answers = await this.#askDatabase();
    return answers[position] as History;
  }

  async #query(): Promise<History[]> {
    const { gatePool, processId } = this.#context;
    const values = [processId, [...this.#unrecorded], JSON.stringify(this.#questions)];
    this.#questions = [];
    const { rows } = await gatePool.query<History>({ name: "history", text: QUERY, values });
    return rows;
  }
}
