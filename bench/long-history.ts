import type pg from "pg";

const DAYS = 90;
const CALLS_A_CHAIN = 50_000;

export const AGENT_COUNT = 40;

/** Valid ids, which sort by number. */
export const idOf = (prefix: string, n: number) => `${prefix}_${String(n).padStart(21, "0")}`;
const sqlId = (prefix: string, n: string) => `'${prefix}_' || lpad((${n})::text, 21, '0')`;

/** A number from 0 up to 1 that depends only on `n` and the salt, so every run fills the same history. */
const chance = (n: string, salt: number) => `((hashint8extended(${n}, ${salt}) & 1048575)::float8 / 1048576)`;

const COMPANY = `
  INSERT INTO teams (id, name, created_at) SELECT ${sqlId("team", "n")}, 'team-' || n, now() FROM generate_series(0, 3) n;
  INSERT INTO users (id, email, name, role, created_at)
    SELECT ${sqlId("usr", "n")}, 'approver-' || n || '@example.com', 'Approver ' || n + 1, 'approver', now()
    FROM generate_series(0, 4) n;
  INSERT INTO agents (id, name, team_id, created_at)
    SELECT ${sqlId("agt", "n")}, 'agent-' || n, ${sqlId("team", "n % 4")}, now() FROM generate_series(0, ${AGENT_COUNT - 1}) n;

  -- Each agent starts with 40 tools and gains a few. The first gains 90, ever faster.
  INSERT INTO grant_events (at, agent_id, agent_name, tool, effect, delta, route, cause, actor_id, via)
    SELECT now() - interval '${DAYS} days' * CASE WHEN tool < 40 THEN 1 WHEN n = 0 THEN power((130 - tool) / 91.0, 2.5)
        ELSE ${chance("n * 1000 + tool", 1)} END AS at,
      ${sqlId("agt", "n")}, 'agent-' || n, 'app__tool' || tool,
      (CASE WHEN tool % 9 = 8 THEN 'destructive' WHEN tool % 3 = 2 THEN 'write' ELSE 'read' END)::"Effect", 1,
      (ARRAY['request', 'request', 'request', 'console', 'console', 'wildcard', 'team'])[1 + tool % 7]::"GrantRoute",
      'edited', 'admin-token', 'api'
    FROM generate_series(0, ${AGENT_COUNT - 1}) n, generate_series(0, CASE WHEN n = 0 THEN 129 ELSE 39 + n % 7 END) tool
    ORDER BY at;
  INSERT INTO granted_tools (agent_id, tool, effect, route, since)
    SELECT agent_id, tool, effect, route, at FROM grant_events WHERE agent_name LIKE 'agent-%';
  INSERT INTO grants (id, agent_id, pattern, created_at)
    SELECT ${sqlId("grt", "id")}, agent_id, tool, at FROM grant_events WHERE agent_name LIKE 'agent-%';
  UPDATE installation SET version = version + 1`;

/** Calls $1 to $2 of $3, up to the time $4. A few agents make most of them, and they come in daily and weekly waves. */
const CALLS = `
  SELECT n, ${sqlId("call", "n")} AS trace_id,
    $4::timestamptz - interval '24 hours' * (ago + sin(2 * pi() * ago) / 8 + sin(2 * pi() * ago / 7) / 6) AS at,
    ${sqlId("agt", `floor(${AGENT_COUNT} * power(${chance("n", 1)}, 3))`)} AS agent_id,
    'app__tool' || floor(30 * power(${chance("n", 2)}, 2)) AS tool, ${chance("n", 3)} AS dice,
    round(60 / (1.02 - ${chance("n", 4)})) AS micros
  FROM generate_series($1::int, $2::int) n, LATERAL (SELECT ${DAYS} * (1 - n / $3::float8) AS ago) AS age`;

const step = (name: string, micros: number | string) => `"${name}":{"outcome":"ok","micros":${micros}}`;
const summary = (name: string, part: string) =>
  `"${name}":{"digest":"${"d".repeat(43)}","size":120,"shape":{"${part}":"string(80)"}}`;

const JUDGING = [
  step("authenticate", 9),
  step("grant", 2),
  step("pin", 1),
  step("schema", 6),
  step("decide", 12),
];
const RUNNING = [step("execute", 24_000), step("inspect", "' || micros || '")];
const JUDGED = `"entry":"mcp","effect":"read","pin":"${"p".repeat(43)}","policyVersion":1,${summary("arguments", "query")}`;
const RESULT = `${summary("result", "text")}' ||
  CASE WHEN n % 10 = 0 THEN ',"inspection":{"masked":{"email":2,"phone":' || 1 + n % 7 || '}}' ELSE '' END || '`;

const judged = (verdict: string, more = "") =>
  `{"steps":{${JUDGING}},${JUDGED},"verdict":"${verdict}"${more}}`;
const SETTLED = `{"steps":{${RUNNING}},${RESULT}}`;
const HELD_UNDER = 0.005;

/** Each record of a call, by the span of the dice that gives the call its kind. The sizes are those of real records. */
const RECORDS: [from: number, to: number, kind: string, status: string, data: string][] = [
  [0, HELD_UNDER, "held", "pending", judged("hold", ',"reasons":["destructive"]')],
  [0, HELD_UNDER, "approved", "pending", "{}"],
  [0, HELD_UNDER, "settled", "done", SETTLED],
  [
    HELD_UNDER,
    0.01,
    "denied",
    "denied",
    judged("deny", ',"code":"FLOW_DENIED","flow":{"concerns":["secret"],"from":[]}'),
  ],
  [0.01, 0.03, "denied", "denied", judged("deny", ',"code":"POLICY_DENIED"')],
  [0.03, 0.04, "dispatched", "running", judged("mask")],
  [0.04, 0.07, "dispatched", "running", judged("warn")],
  [0.07, 0.2, "dispatched", "running", judged("allow")],
  [0.03, 0.2, "settled", "done", SETTLED],
  [0.2, 1, "settled", "done", `{"steps":{${JUDGING},${RUNNING}},${JUDGED},"verdict":"allow",${RESULT}}`],
];

const recordsOfKind = RECORDS.map(
  ([from, to, kind, status, data], position) => `
    SELECT n, ${position} AS position, at, 'call.${kind}' AS kind, trace_id, agent_id, tool, '${status}' AS status, '${data}' AS data
    FROM calls WHERE dice >= ${from} AND dice < ${to}`,
);

/** The hashes are not real, so this log does not verify. Approvers answer in sittings every six hours, and the first tires. */
const FILL = `
  WITH calls AS MATERIALIZED (${CALLS}),
  asked AS (
    SELECT *, ${sqlId("apr", "n")} AS approval_id, ${chance("n", 6)} AS luck,
      row_number() OVER (PARTITION BY sitting, person ORDER BY n) AS place
    FROM calls, LATERAL (
      SELECT date_bin('6 hours', at, 'epoch') + interval '6 hours' AS sitting, floor(5 * power(${chance("n", 5)}, 2)) AS person
    ) AS answering
    WHERE dice < ${HELD_UNDER}),
  answered AS (
    SELECT *, least(sitting + place * interval '20 seconds', $4) AS ended_at, ${sqlId("usr", "person")} AS voter_id,
      CASE WHEN luck < 0.04 THEN 'expired' WHEN luck > 1 - 0.3 / (1 + place / 3.0) THEN 'rejected' ELSE 'approved' END AS outcome
    FROM asked),
  held AS (
    INSERT INTO held_calls (id, agent_id, run_id, tool, effect, pin, arguments_digest, status, approval_id, created_at, expires_at, ended_at)
    SELECT trace_id, agent_id, agent_id, tool, 'destructive', '', '', 'done', approval_id, at, ended_at, ended_at FROM answered),
  requests AS (
    INSERT INTO approvals (id, call_id, status, reasons, decided_by, decided_at, created_at)
    SELECT approval_id, trace_id, outcome::"ApprovalStatus", '{destructive}', CASE WHEN outcome <> 'expired' THEN voter_id END,
      CASE WHEN outcome <> 'expired' THEN ended_at END, at FROM answered),
  voted AS (
    INSERT INTO votes (approval_id, revision, voter_id, decision, channel, at, looked_ms)
    SELECT approval_id, 1, voter_id, (CASE outcome WHEN 'approved' THEN 'approve' ELSE 'reject' END)::"VoteDecision",
      (CASE WHEN n % 13 = 0 THEN 'chat' ELSE 'console' END)::"VoteChannel", ended_at,
      (4000 + 50000 * power(${chance("n", 7)}, 2)) / CASE person WHEN 0 THEN place ELSE 1 END
    FROM answered WHERE outcome <> 'expired')
  INSERT INTO records (chain, seq, at, kind, trace_id, agent_id, run_id, tool, status, data, hash)
  SELECT ${sqlId("chn", "$1")}, row_number() OVER (ORDER BY n, position), at, kind, trace_id, agent_id, agent_id, tool, status,
    data::json, '${"h".repeat(43)}'
  FROM (${recordsOfKind.join(" UNION ALL ")}) AS rows ORDER BY n, position`;

/** Fills a database with 90 days of calls, approvals and grant events, by SQL. */
export async function fillHistory(
  client: pg.Client,
  traces: number,
  onProgress?: (done: number) => void,
): Promise<void> {
  const now = new Date();
  await client.query("SET synchronous_commit = off; SET work_mem = '128MB'; SET jit = off");
  await client.query(COMPANY);
  for (let first = 1; first <= traces; first += CALLS_A_CHAIN) {
    const last = Math.min(first + CALLS_A_CHAIN - 1, traces);
    await client.query(FILL, [first, last, traces, now]);
    onProgress?.(last);
  }
}
