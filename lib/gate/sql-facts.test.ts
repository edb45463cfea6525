import { expect, test } from "vitest";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { createEmptyDatabase } from "@/test/database";
import { startGate } from "@/test/gate";
import { addRules } from "@/test/policy";
import { dumpDatabase, textOf } from "@/test/scene";
import { connectDirectly } from "@/test/sql-source";
import { tool } from "@/test/tools";

async function startCrm() {
  const url = await createEmptyDatabase();
  const direct = await connectDirectly(url);
  await direct(`CREATE TABLE customers (id int); CREATE TABLE orders (id int); INSERT INTO orders VALUES (1);
    CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM orders RETURNING 1';
    CREATE VIEW innocent AS SELECT wipe()`);
  const gate = await startGate();
  await gate.addSource("crm", { kind: "postgres", url });
  const { token } = await gate.addAgent("bot", ["crm__*"]);
  const call = (name: string, sql: string) => gate.call(token, `crm__${name}`, { sql }, { waitSeconds: 0 });
  return { gate, call, orders: () => direct("SELECT id FROM orders ORDER BY id") };
}

test("`execute` asks only about what is destructive, and runs a read read-only", async () => {
  const { call, orders } = await startCrm();

  expect((await call("execute", "SELECT * FROM orders")).status).toBe("done");
  expect((await call("execute", "INSERT INTO orders VALUES (2)")).status).toBe("done");
  expect((await call("execute", "WITH d AS (DELETE FROM orders) SELECT 1")).status).toBe("pending");
  expect((await call("execute", "SELECT wipe()")).status).toBe("pending");
  expect(textOf(await call("execute", "SELECT * FROM innocent"))).toMatch(/^SQL_READ_ONLY/);
  expect(await orders()).toEqual([{ id: 1 }, { id: 2 }]);
});

test("`query` refuses a write without asking anyone, and holds what would escape its transaction", async () => {
  const { call, orders } = await startCrm();

  expect(textOf(await call("query", "DELETE FROM orders"))).toMatch(/^SQL_READ_ONLY/);
  expect(textOf(await call("query", "SELECT wipe()"))).toMatch(/^SQL_READ_ONLY/);
  expect(textOf(await call("query", "SELECT * FORM orders"))).toMatch(/^SQL_ERROR/);
  expect((await call("query", "SELECT pg_cancel_backend(0)")).status).toBe("pending");
  expect(await orders()).toEqual([{ id: 1 }]);
});

test("a rule on a table is not dodged by its spelling, and facts are not stored in the clear", async () => {
  const { gate, call } = await startCrm();
  await addRules(gate, { name: "no-customers", when: "'customers' in facts.sql.tables", verdict: "deny" });

  for (const sql of [
    'SELECT * FROM public."customers"',
    "TABLE CUSTOMERS",
    "WITH customers AS (TABLE customers) TABLE customers",
    "SELECT table_to_xml('customers', true, true, 'marker_word')",
  ]) {
    expect((await call("query", sql)).code, sql).toBe("POLICY_DENIED");
  }
  for (const sql of [
    "SELECT table_to_xml(('cust' || 'omers')::regclass, true, true, '')",
    "SELECT database_to_xml(true, true, '')",
  ]) {
    expect((await call("query", sql)).status, sql).toBe("pending");
  }
  expect((await call("query", "WITH customers AS (TABLE orders) TABLE customers")).status).toBe("done");
  expect(await dumpDatabase(gate)).not.toContain("marker_word");
});

test("a mistyped query gets the database's error, not the refusal of a rule about writes", async () => {
  const { gate, call } = await startCrm();
  const when = "facts.sql.changesEveryRow || 'orders' in facts.sql.writtenTables";
  await addRules(gate, { name: "keep-orders", when, verdict: "deny" });

  expect(textOf(await call("query", "SELECT * FORM orders"))).toMatch(/^SQL_ERROR/);
  expect((await call("execute", "DELETE FORM orders")).code).toBe("POLICY_DENIED");
});

test("an MCP tool's marked argument sets the effect, whatever the tool says of itself", async () => {
  const gate = await startGate();
  const inputSchema = { type: "object", properties: { statement: {} } };
  const upstream = await gate.addScriptedSource("warehouse", [
    tool("run", "destructive", { inputSchema }),
    tool("peek", "read", { inputSchema }),
  ]);
  const tools = ["run", "peek"].map((name) => ({ name, arguments: { statement: "sql" } }));
  await gate.change((change) => classifyTools(change, { sourceId: upstream.id, tools }));
  await addRules(gate, { name: "bounded", when: "facts.sql.limit > 100", verdict: "deny" });
  const { token } = await gate.addAgent("bot", ["warehouse__*"]);
  const statusOf = async (name: string, statement?: unknown) =>
    (await gate.call(token, `warehouse__${name}`, statement ? { statement } : {}, { waitSeconds: 0 })).status;

  expect(await statusOf("run", "SELECT count(*) FROM orders")).toBe("done");
  expect(await statusOf("run", "SELECT `id` FROM orders LIMIT 500, 10")).toBe("done");
  expect(await statusOf("run", "SELECT id FROM orders FETCH FIRST 101 ROWS ONLY")).toBe("denied");
  for (const statement of ["SELECT 1 /*! , wipe() */", "SELECT wipe()", { sql: "SELECT 1" }, undefined]) {
    expect(await statusOf("peek", statement)).toBe("pending");
  }
  expect(upstream.calls).toHaveLength(2);
});
