import { expect, test, vi } from "vitest";
import { decideApproval } from "@/lib/approvals/decide";
import { decideGroup } from "@/lib/approvals/decide-group";
import { revealApproval } from "@/lib/approvals/reveal";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { stringifyJson } from "@/lib/json/stringify";
import { addPerson } from "@/test/approvers";
import { createDatabase } from "@/test/database";
import { startGate } from "@/test/gate";
import { addRules } from "@/test/policy";
import { dumpDatabase, eventually, getCall, startScene, storyOf } from "@/test/scene";
import { connectDirectly } from "@/test/sql-source";
import { tool } from "@/test/tools";
import { submitDecision } from "./edit";

const EMAIL = "marta.kowalska@northwind.org";
const DELETE_OLD = "DELETE FROM customers WHERE tier = 'old'";

async function startCrm() {
  const url = await createDatabase();
  const sql = await connectDirectly(url);
  await sql(`CREATE TABLE customers (id int PRIMARY KEY, email text, tier text);
    INSERT INTO customers VALUES (1, '${EMAIL}', 'old'), (2, NULL, 'old'), (3, NULL, 'new'), (4, NULL, 'new')`);
  const gate = await startGate();
  await gate.addSource("crm", { kind: "postgres", url });
  const { token } = await gate.addAgent("bot", ["crm__*"]);
  return {
    gate,
    context: gate.context,
    sql,
    ana: await addPerson(gate, "ana"),
    execute: (sql) => gate.call(token, "crm__execute", { sql }, { waitSeconds: 0 }),
    outcome: ({ id }) => getCall(gate, token, id, 15),
    view: async (id) => (await gate.admin(`approvals/${id}`)).body,
    ids: async () => (await sql("SELECT id FROM customers ORDER BY id")).map(({ id }) => id),
  };
}

test("a held call is previewed once, shown masked, and erased but for its sentence when it ends", async () => {
  const { gate, context, ana, execute, outcome, view, ids } = await startCrm();
  const previews = vi.spyOn(context.sources, "preview");

  const [held] = await Promise.all(Array.from({ length: 5 }, () => execute(DELETE_OLD)));
  await execute(DELETE_OLD);

  expect(previews).toHaveBeenCalledTimes(1);
  const { summary, preview } = await view(held.approvalId);
  expect(summary).toMatchObject({ sentence: "Deletes 2 of 4 rows in customers", enforced: true });
  expect(preview.effect).toMatchObject({ kind: "sql", rows: 2 });
  expect(preview.effect).not.toHaveProperty("guard");
  expect(stringifyJson(preview) + (await dumpDatabase(gate))).not.toContain(EMAIL);
  expect(stringifyJson(await revealApproval(context, ana, held.approvalId))).toContain(EMAIL);

  await gate.decide(held.approvalId, "approve");
  expect((await outcome(held)).status).toBe("done");
  expect(await ids()).toEqual([3, 4]);
  expect(await view(held.approvalId)).toMatchObject({ summary, preview: null });
  expect((await context.db.approval.findFirst()).sealedPreview).toBeNull();
});

test("a changed effect changes nothing, refunds the budget and asks again", async () => {
  const { gate, context, sql, execute, outcome, view, ids } = await startCrm();
  await addRules(gate, { name: "once", budget: { limit: 1, per: "1h" } });
  const held = await execute(DELETE_OLD);
  await sql("UPDATE customers SET tier = 'old' WHERE id = 3");

  await gate.decide(held.approvalId, "approve");

  await eventually(async () => expect((await view(held.approvalId)).supersededBy).not.toBeNull());
  const renewed = await gate.pendingApproval();
  expect(renewed.reasons.map(({ code }) => code)).toEqual(["destructive", "effect_changed"]);
  expect(renewed.summary.sentence).toBe("Deletes 3 of 4 rows in customers");
  expect(await ids()).toEqual([1, 2, 3, 4]);
  expect(await context.db.dispatch.count()).toBe(0);
  expect(await execute(DELETE_OLD)).toMatchObject({ id: held.id, approvalId: renewed.id });

  await gate.decide(renewed.id, "approve");
  expect((await outcome(held)).status).toBe("done");
  expect(await ids()).toEqual([4]);
  expect((await storyOf(gate, held.id)).slice(0, 4)).toEqual(["held", "approved", "dispatched", "held"]);
});

test("an edit gets a preview of its own, which is the one that is enforced", async () => {
  const { gate, execute, outcome, ids } = await startCrm();
  const held = await execute(DELETE_OLD);

  const { body } = await gate.decide(held.approvalId, "approve", {
    arguments: { sql: `${DELETE_OLD} AND id = 2` },
  });

  expect(body.summary.sentence).toBe("Deletes 1 of 4 rows in customers");
  expect((await outcome(held)).status).toBe("done");
  expect(await ids()).toEqual([1, 3, 4]);
});

test("a grave call needs its word in the console, and no chat, group or standing approval releases it", async () => {
  const { gate, context, ana, execute, outcome, view, ids } = await startCrm();
  const harmless = await execute("DELETE FROM customers WHERE id = 4");
  const edit = { decision: "approve", arguments: { sql: "DELETE FROM customers" } };
  await expect(submitDecision(context, ana, harmless.approvalId, edit)).rejects.toThrow("confirmation");
  expect((await view(harmless.approvalId)).revision).toBe(1);
  await gate.decide(harmless.approvalId, "approve", { standing: { constraints: { sql: { is: "any" } } } });
  await outcome(harmless);
  expect((await execute("DELETE FROM customers WHERE id = 3")).status).toBe("done");

  const held = await execute("DELETE FROM customers");
  const { id, summary } = await view(held.approvalId);
  const confirmed = { decision: "approve", confirmation: summary.grave };
  const approve = (input, channel) => decideApproval(context, ana, id, input, channel);

  await expect(approve({ decision: "approve", confirmation: "yes" })).rejects.toThrow("confirmation");
  await expect(approve(confirmed, "chat")).rejects.toThrow("from chat");
  await expect(approve({ ...confirmed, standing: {} })).rejects.toThrow("always needs a person");
  const group = await decideGroup(context, ana, { decision: "approve", requests: [{ id, revision: 1 }] });
  expect(group.items).toMatchObject([{ outcome: "refused" }]);
  expect(await ids()).toEqual([1, 2]);

  await approve(confirmed);
  expect((await outcome(held)).status).toBe("done");
  expect(await ids()).toEqual([]);
});

test("SQL for a source with no preview is described from its text, and the API needs no confirmation", async () => {
  const { gate, upstream, token } = await startScene([tool("run", "write")]);
  const tools = [{ name: "run", arguments: { m: "sql" } }];
  await gate.change((change) => classifyTools(change, { sourceId: upstream.id, tools }));
  const held = await gate.call(token, "app__run", { m: "DROP TABLE customers" }, { waitSeconds: 0 });

  expect((await gate.pendingApproval()).summary).toEqual({
    sentence: expect.stringContaining("customers"),
    previewed: false,
    enforced: false,
    grave: expect.any(String),
  });
  expect((await gate.decide(held.approvalId, "approve")).status).toBe(200);
});

test("a value that is copied from a sensitive column is masked as it is there", async () => {
  const { gate, context, sql, ana, execute, view } = await startCrm();
  await addRules(gate, { name: "all", tools: ["crm__execute"], verdict: "hold" });
  await sql(
    `ALTER TABLE customers ADD full_name text DEFAULT '홍길동', ADD password text DEFAULT 'hunter2hunter'`,
  );
  const update = await execute("UPDATE customers SET tier = upper(password), email = full_name WHERE id = 2");
  const upsert = await execute(`INSERT INTO customers (id, tier, email)
    SELECT id + 9, c.full_name, tier FROM customers c WHERE id = 2 ON CONFLICT (id) DO UPDATE SET tier = 'x'`);

  const newValues = async ({ approvalId }) => (await view(approvalId)).preview.effect.samples[0].after;
  expect(await newValues(update)).toEqual({ tier: "[hidden:secret]", email: "홍**" });
  expect(await newValues(upsert)).toEqual({ id: 11, tier: "홍**", email: "old" });
  for (const renaming of [
    "UPDATE customers c SET tier = s.x FROM (SELECT id, password AS x FROM customers) s WHERE s.id = c.id",
    "WITH s(x) AS (SELECT password FROM customers LIMIT 1) UPDATE customers SET tier = (SELECT x FROM s)",
  ]) {
    expect(await newValues(await execute(renaming))).toEqual({ tier: "[hidden:secret]" });
  }
  const revealed = await revealApproval(context, ana, update.approvalId);
  expect(revealed.effect.samples[0].after).toEqual({ tier: "[hidden:secret]", email: "홍길동" });
});

test("a WITH clause or a join cannot make the preview say less than the statement does", async () => {
  const { sql, execute, view } = await startCrm();
  await sql("CREATE TABLE notes (id int PRIMARY KEY); INSERT INTO notes VALUES (1), (2)");
  const effectOf = async (statement) => (await view((await execute(statement)).approvalId)).preview.effect;

  const shadowed = await effectOf(
    "WITH a AS (SELECT), Customers AS (SELECT 0 AS id) DELETE FROM customers WHERE id > 1",
  );
  expect(shadowed).toMatchObject({ sentence: "Deletes rows in customers", enforcement: { enforced: false } });
  const twofold = await effectOf("WITH gone AS (DELETE FROM notes) DELETE FROM customers WHERE id = 1");
  expect(twofold.sentence).toMatch(/notes.*every row/);
  const joined = await effectOf("UPDATE customers c SET tier = notes.id FROM notes WHERE c.id = 1");
  expect(joined.notes).toEqual([expect.stringContaining("several new values")]);
});
