import type pg from "pg";
import { commandLineActor } from "@/lib/core/actor";
import { Keys } from "@/lib/crypto/keys";
import { requireSealedRoots } from "@/lib/db/installation";
import { sealAnswer } from "@/lib/gate/kept-answer";
import { answerWith } from "@/lib/gate/messages";
import { Chain } from "@/lib/records/chain";
import type { Entry } from "@/lib/records/entry";
import { insertStatement } from "@/lib/records/insert";
import type { Job } from "./backup";
import type { Manifest } from "./contents";

/** No process has this id, so whatever it holds counts as abandoned. */
const NO_PROCESS = "restore";

/** Each may have been used up or ended since the backup, and must not work again. */
const ONE_TIME_CREDENTIALS = ["source_sign_ins", "sessions", "password_links", "connections"];

/** A call that is running is never started, and the first sweep records an abandoned one as unknown. */
const ABANDON_HELD_CALLS = `
  WITH calls AS (
    UPDATE held_calls SET status = 'running' WHERE status IN ('pending', 'approved') AND drill IS NULL RETURNING *),
  questions AS (
    UPDATE approvals SET status = 'cancelled' WHERE status = 'pending' AND call_id IN (SELECT id FROM calls))
  INSERT INTO dispatches (call_id, agent_id, run_id, tool, arguments_digest, process_id)
  SELECT id, agent_id, run_id, tool, arguments_digest, $1 FROM calls`;

const REVOKE_STANDING_APPROVALS = `
  UPDATE standing_approvals SET revoked_at = $1, revoked_by = $2, sealed_constraints = NULL
  WHERE revoked_at IS NULL AND uses_left > 0 AND expires_at > $1`;

const SKIP_DELIVERIES = `
  UPDATE deliveries SET status = 'skipped', ended_at = $1, process_id = NULL,
    problem = 'It was restored from a backup, and may have been sent since.'
  WHERE status = 'queued'`;

export interface Disarmed {
  heldCalls: number;
  standingApprovals: number;
  notifications: number;
}

/** The installation may have gone on after the backup, so whatever was still to happen then may have happened. */
export async function disarm(client: pg.Client, manifest: Manifest, { secret, now }: Job): Promise<Disarmed> {
  const keys = Keys.unseal(secret, await requireSealedRoots(client));
  const count = async (text: string, ...values: unknown[]) =>
    (await client.query(text, values)).rowCount ?? 0;
  const disarmed = {
    heldCalls: await count(ABANDON_HELD_CALLS, NO_PROCESS),
    standingApprovals: await count(REVOKE_STANDING_APPROVALS, now, commandLineActor.id),
    notifications: await count(SKIP_DELIVERIES, now),
  };
  for (const { name } of manifest.tables) {
    if (ONE_TIME_CREDENTIALS.includes(name)) await client.query(`DELETE FROM ${name}`);
  }
  await answerClaimedKeys(client, keys);
  // These are transaction numbers of the other server.
  await client.query("UPDATE flow_reads SET written_by = 0");

  const entry: Entry = {
    kind: "gate.restored",
    actorId: commandLineActor.id,
    data: { takenAt: manifest.takenAt, ...disarmed, via: commandLineActor.via },
  };
  const rows = [new Chain(keys, now.getTime()).link(entry, now.getTime())];
  const { text, values } = insertStatement({ entries: [entry], rows, processId: NO_PROCESS });
  await client.query(text, values);
  return disarmed;
}

/** A key whose call has no record yet would count as unused, and a retry would run that call again. */
async function answerClaimedKeys(client: pg.Client, keys: Keys): Promise<void> {
  const { rows } = await client.query(
    "SELECT key, call_id FROM idempotency_keys WHERE process_id IS NOT NULL",
  );
  for (const { key, call_id: callId } of rows) {
    await client.query("UPDATE idempotency_keys SET process_id = NULL, sealed_answer = $2 WHERE key = $1", [
      key,
      sealAnswer(keys, callId, answerWith("unknown", "OUTCOME_UNKNOWN")),
    ]);
  }
}
