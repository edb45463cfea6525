import { describe, expect, onTestFinished, test } from "vitest";
import { ExactNumber } from "@/lib/json/value";
import { TestClock } from "./clock";
import { startGate } from "./gate";
import { connectClient } from "./mcp-clients";
import { connectDirectly, listenInPlaceOf, openSource, startRelay, withParts } from "./sql-source";

/** How one server spells what the shared tests need. */
export interface Server {
  kind: string;
  createDatabase(): Promise<string>;
  placeholder: string;
  /** A table of the numbers from 1 to `count`, in the column `seq`. */
  series(count: number): string;
  sleep(seconds: number): string;
  /** Selects this database's statements that are sleeping now. */
  sleepers: string;
}

/** What every kind of database source promises. */
export function testSqlContract({ kind, createDatabase, placeholder, series, sleep, sleepers }: Server) {
  async function shop(settings = {}, { relayed = false } = {}) {
    const url = await createDatabase();
    const direct = await connectDirectly(url);
    await direct(`CREATE TABLE people (id bigint PRIMARY KEY, name varchar(50) UNIQUE);
      INSERT INTO people VALUES (1, '홍길동'), (2, 'Ann 👩‍👩‍👧')`);
    const relay = relayed ? await startRelay(url) : undefined;
    const count = async () => Number((await direct("SELECT count(*) AS n FROM people"))[0].n);
    return { url, direct, relay, count, ...(await openSource(relay?.url ?? url, settings)) };
  }

  describe("query", () => {
    test("gives rows as objects and text, with the origin of each field", async () => {
      const { deliver } = await shop();
      const sql = `SELECT a.name AS who, b.id, a.id, 7 AS id_2, a.name AS __proto__
        FROM people a, people b WHERE a.id = 1 AND b.id = ${placeholder}; -- done`;
      const { result, origins } = await deliver("query", { sql, params: [2] });

      const text = `{"rows":[{"who":"홍길동","id":2,"id_3":1,"id_2":7,"__proto__":"홍길동"}],"rowCount":1,"truncated":false}`;
      expect(result.content[0].text).toBe(text);
      expect(JSON.stringify(result.structuredContent)).toBe(text);
      expect(
        Object.entries(origins).map(([field, { table, column }]) => `${field} ${table}.${column}`),
      ).toEqual(["who people.name", "id people.id", "id_3 people.id", "__proto__ people.name"]);
    });

    test("binds a large id exactly", async () => {
      const { direct, query } = await shop();
      await direct("INSERT INTO people VALUES (9007199254740992, 'near'), (9007199254740993, 'exact')");
      for (const id of [new ExactNumber("9007199254740993"), "9007199254740993"]) {
        const { rows } = await query(`SELECT * FROM people WHERE id = ${placeholder}`, [id]);
        expect(rows).toEqual([{ id: "9007199254740993", name: "exact" }]);
      }
    });

    test("cannot write, and neither can an execute that was judged as a read", async () => {
      const { query, call, count } = await shop({ maxConnections: 1 });
      for (const sql of [
        "DELETE FROM people",
        "/* SELECT */ DROP TABLE people",
        "COMMIT",
        "SET TRANSACTION READ WRITE",
        "CALL wipe()",
        "SELECT * FROM people FOR UPDATE",
      ]) {
        expect(await query(sql), sql).toMatch(/^SQL_READ_ONLY: /);
      }
      expect(await query("SELECT 1; COMMIT; DELETE FROM people")).toMatch(/^SQL_ERROR: .*SQLSTATE 42/s);
      expect(await query(" -- nothing\n;")).toMatch(/^SQL_NOT_ALLOWED: /);
      expect(await query("SELECT 1\0")).toMatch(/^SQL_NOT_ALLOWED: /);
      expect(await call("execute", { sql: "DELETE FROM people" }, { effect: "read" })).toMatch(
        /^SQL_READ_ONLY/,
      );
      expect(await count()).toBe(2);
    });

    test("says when it cut, and only then", async () => {
      const { query } = await shop({ maxRows: 3, maxConnections: 1 });
      expect(await query(`SELECT seq FROM ${series(3)}`)).toMatchObject({ rowCount: 3, truncated: false });
      for (const limit of ["", "LIMIT 4", "LIMIT 900"]) {
        expect(await query(`SELECT seq FROM ${series(1000)} ${limit}`)).toEqual({
          rows: [{ seq: 1 }, { seq: 2 }, { seq: 3 }],
          rowCount: 3,
          truncated: true,
          notice: expect.stringContaining("maxRows limit of 3"),
        });
      }
    });

    test("keeps memory flat on five million rows, and on one huge value", async () => {
      const { query } = await shop({ limits: { resultBytes: 1_000_000 } });
      const before = process.memoryUsage.rss();
      let peak = before;
      const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 2);
      onTestFinished(() => clearInterval(sampler));

      const many = `SELECT seq, repeat('x', 60) AS filler FROM ${series(5_000_000)}`;
      expect(await query(many)).toMatchObject({ rowCount: 5000, truncated: true });
      expect(await query(`${many} LIMIT 5000000`)).toMatchObject({ rowCount: 5000, truncated: true });
      const huge = Array(12).fill("repeat('x', 12000000)").join(", ");
      expect(await query(`SELECT ${huge}`)).toMatch(/^RESULT_TOO_LARGE: /);
      expect(Math.max(peak, process.memoryUsage.rss()) - before).toBeLessThan(80_000_000);
    });

    test("returns as many rows as fit in resultBytes", async () => {
      const { deliver } = await shop({ limits: { resultBytes: 100_000 } });
      const { result } = await deliver("query", {
        sql: `SELECT repeat('"홍', 500) AS v FROM ${series(1000)}`,
      });
      expect(result.structuredContent.notice).toContain("resultBytes");
      expect(Buffer.byteLength(JSON.stringify(result))).toSatisfy(
        (bytes) => bytes > 90_000 && bytes <= 100_000,
      );
    });

    test("stops on the server at its time-out", async () => {
      const { query, direct, row } = await shop({ timeoutSeconds: 0.3 });
      expect(await query(`SELECT ${sleep(60)}`)).toMatch(/^SQL_TIMEOUT: /);
      expect(await direct(sleepers)).toEqual([]);
      expect(await row("SELECT 1 AS one")).toEqual({ one: 1 });
    });

    test("stops on the server when the caller cancels, and a call still queued is not sent", async () => {
      const { deliver, direct, count } = await shop({ maxConnections: 1 });
      const [first, second] = [new AbortController(), new AbortController()];
      const running = deliver("query", { sql: `SELECT ${sleep(60)}` }, first);
      const queued = deliver("execute", { sql: "DELETE FROM people" }, second);
      await expect.poll(() => direct(sleepers)).toHaveLength(1);

      second.abort();
      first.abort();
      expect(await queued).toMatchObject({ kind: "not_sent", fault: { code: "CALL_CANCELLED" } });
      expect(await running).toMatchObject({ kind: "lost", fault: { code: "CALL_CANCELLED" } });
      await expect.poll(() => direct(sleepers), { timeout: 3000 }).toEqual([]);
      expect(await count()).toBe(2);
    });
  });

  describe("execute", () => {
    test("commits all of its effect, whatever the row cap", async () => {
      const { execute, count } = await shop({ maxRows: 2 });
      expect(
        await execute(`INSERT INTO people (id) SELECT seq + 10 FROM ${series(50)} RETURNING id`),
      ).toMatchObject({
        affectedRows: 50,
        rows: [{ id: 11 }, { id: 12 }],
        truncated: true,
      });
      expect(await execute(`DELETE FROM people WHERE id > ${placeholder}`, [20])).toEqual({
        affectedRows: 40,
      });
      expect(await execute("CREATE TABLE more (id int)")).toEqual({ affectedRows: 0 });
      expect(await count()).toBe(12);
    });

    test("reports a refusal or a time-out, with nothing changed", async () => {
      const { execute, count } = await shop({ timeoutSeconds: 1 });
      expect(await execute("INSERT INTO people VALUES (3, 'c'), (1, 'd')")).toMatch(
        /^SQL_ERROR: duplicate.*\(SQLSTATE 23\d+\)$/i,
      );
      expect(await execute(`INSERT INTO people VALUES (3, 'c'), (4, concat(${sleep(60)}))`)).toMatch(
        /^SQL_TIMEOUT.*\)$/,
      );
      expect(await execute("DELETE FROM people; SELECT 1")).toMatch(/^SQL_ERROR.*\)$/s);
      for (const sql of ["BEGIN", "START TRANSACTION", "COMMIT", "SET autocommit = 1"]) {
        expect(await execute(sql), sql).toMatch(/^SQL_NOT_ALLOWED/);
      }
      expect(await count()).toBe(2);
    });

    test("is lost, and not repeated, if the connection breaks at COMMIT", async () => {
      const { execute, relay, count } = await shop({}, { relayed: true });
      relay.breakAt = "COMMIT";
      expect(await execute("INSERT INTO people SELECT max(id) + 1, NULL FROM people")).toMatchObject({
        kind: "lost",
      });
      await expect.poll(count).toBe(3);
    });
  });

  describe("the pool", () => {
    test("replaces a connection that died while idle, without failing or repeating the call", async () => {
      const { execute, row, relay, count, ended } = await shop({ maxConnections: 1 }, { relayed: true });
      for (const id of [3, 4, 5]) {
        // Before, during and after the last call's clean-up.
        await new Promise((resolve) => setTimeout(resolve, (id - 3) * 40));
        relay.forgetConnections();
        expect(await execute("INSERT INTO people SELECT max(id) + 1, NULL FROM people")).toEqual({
          affectedRows: 1,
        });
        await new Promise((resolve) => setTimeout(resolve, (id - 3) * 40));
        relay.forgetConnections();
        expect(await row("SELECT max(id) AS id FROM people")).toEqual({ id });
      }
      expect([await count(), ended]).toEqual([5, []]);
    });

    test("ends the link when the database has gone", async () => {
      const { execute, relay, ended } = await shop({}, { relayed: true });
      relay.isDown = true;
      relay.forgetConnections();
      expect(await execute("DELETE FROM people")).toMatchObject({ kind: "not_sent" });
      expect(ended).toHaveLength(1);
    });

    test("serves a burst in order of arrival", async () => {
      const { row } = await shop({ maxConnections: 1 });
      const numbers = Array.from({ length: 100 }, (_, index) => index);
      const answered = [];
      await Promise.all(numbers.map(async (n) => answered.push((await row(`SELECT ${n} AS n`)).n)));
      expect(answered).toEqual(numbers);
    });
  });

  test("describe pages through many tables, and shows keys", async () => {
    const { call, direct } = await shop();
    await direct(`CREATE TABLE orders (id int, line int, buyer bigint NOT NULL, PRIMARY KEY (line, id),
      FOREIGN KEY (buyer) REFERENCES people (id))`);
    await direct(Array.from({ length: 110 }, (_, n) => `CREATE VIEW v${n} AS SELECT 1 AS one;`).join(""));

    const first = await call("describe", {});
    const second = await call("describe", { offset: first.nextOffset });
    expect([first.truncated, second.truncated]).toEqual([true, false]);
    expect(new Set([...first.tables, ...second.tables].map(({ table }) => table)).size).toBe(112);
    expect(first.tables.slice(0, 3)).toMatchObject([
      {
        table: "orders",
        columns: [{ column: "id" }, { column: "line" }, { column: "buyer", nullable: false }],
        primaryKey: ["line", "id"],
        foreignKeys: [{ columns: ["buyer"], references: { table: "people", columns: ["id"] } }],
      },
      { table: "people", kind: "table", uniqueKeys: [["name"]] },
      { table: "v0", kind: "view" },
    ]);
    for (const table of ["People", `${first.tables[0].schema}.people`]) {
      expect((await call("describe", { table })).tables).toEqual([first.tables[1]]);
    }
    expect(await call("describe", { table: "people' OR '1'='1" })).toMatch(/^TABLE_NOT_FOUND/);
  });

  test("named queries bind their parameters, and read unless declared otherwise", async () => {
    const parameters = { name: "string" };
    const sql = "DELETE FROM people WHERE name = :name";
    const { call, count, connection } = await shop({
      queries: {
        find: {
          sql: "SELECT id, ':name' AS text FROM people WHERE name = :name OR id = :id OR name = :name LIMIT :most",
          parameters: { ...parameters, id: { type: "integer", optional: true }, most: "integer" },
        },
        undeclared: { sql, parameters },
        remove: { sql, parameters, effect: "write" },
      },
    });
    expect((await call("find", { name: "홍길동", most: 5 })).rows).toEqual([{ id: 1, text: ":name" }]);
    expect((await call("find", { name: "' OR 1=1 -- \\", most: 5 })).rows).toEqual([]);
    expect(await call("undeclared", { name: "홍길동" })).toMatch(/^SQL_READ_ONLY/);
    expect(await call("remove", { name: "홍길동" }, { effect: "write" })).toEqual({ affectedRows: 1 });
    expect(await count()).toBe(1);
    expect((await connection.list()).at(-1).definition).toMatchObject({
      description: `Runs: ${sql}`,
      annotations: { readOnlyHint: false, destructiveHint: false },
    });
  });

  test("a failure to connect names its cause, and nothing from the URL", async () => {
    const url = await createDatabase();
    const closedPort = withParts(url, { hostname: "127.0.0.1", port: "1", search: "" });
    const says = (text: string) => listenInPlaceOf(url, (socket) => socket.resume().end(text, "latin1"));
    const relayed = (await startRelay(url)).url;
    for (const [address, code, message] of [
      [closedPort, "SOURCE_UNAVAILABLE", /^Nothing is listening/],
      [
        withParts(url, { password: "wrong-hunter2" }),
        "SOURCE_UNAVAILABLE",
        /refused the user name or password/,
      ],
      [withParts(url, { pathname: "hunter2" }), "SOURCE_UNAVAILABLE", /does not exist/],
      [`${relayed}?sslmode=require`, "SOURCE_UNAVAILABLE", /does not offer TLS/],
      [`${relayed}?sslrootcert=/hunter2`, "SOURCE_UNAVAILABLE", /sslrootcert names cannot be read/],
      [await says("HTTP/1.1 400 Bad Request\r\n\r\nhunter2"), "SOURCE_MISBEHAVED", /does not speak/],
      [await says("R\0\0\0\x08\0\0\0\x63"), "SOURCE_MISBEHAVED", /does not speak/],
    ]) {
      const { fault } = await openSource(address).catch((error) => error);
      expect(fault, address).toEqual({ code, message: expect.stringMatching(message) });
      expect(fault.message).not.toMatch(/hunter2|127\.0/);
    }
    expect(await (await openSource(`${relayed}?sslmode=prefer`)).row("SELECT 1 AS one")).toEqual({ one: 1 });

    const clock = new TestClock();
    const silent = await listenInPlaceOf(url, () => clock.advance(11_000));
    await expect(openSource(silent, { clock })).rejects.toMatchObject({ fault: { code: "SOURCE_TIMEOUT" } });
  });

  test("through the gate, a read runs, a change waits for a person, and the password stays hidden", async () => {
    const { url, count } = await shop();
    const gate = await startGate();
    await gate.addSource("crm", { kind, url });
    await gate.addSource("safe", { kind, url, readOnly: true });
    const { token } = await gate.addAgent("bot", ["crm__*", "safe__*"]);
    const client = await connectClient(gate.url, token);
    onTestFinished(() => client.close());

    expect(await client.toolNames()).toSatisfy(
      (names) => names.includes("safe__query") && !names.includes("safe__execute"),
    );
    const read = await client.call("crm__query", { sql: "SELECT id FROM people ORDER BY id" });
    expect(read.structuredContent.rows).toEqual([{ id: 1 }, { id: 2 }]);
    const { password } = new URL(url);
    const echoed = await client.call("crm__query", { sql: `SELECT concat('is ', '${password}') AS echo` });
    expect(echoed.structuredContent.rows[0].echo).toSatisfy(
      (echo) => /^is ./.test(echo) && !echo.includes(password),
    );

    const deletion = client.call("crm__execute", { sql: "DELETE FROM people" });
    const approval = await gate.pendingApproval();
    expect(await count()).toBe(2);
    await gate.decide(approval.id, "approve");
    expect((await deletion).structuredContent).toEqual({ affectedRows: 2 });
  });
}
