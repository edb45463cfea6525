import fc from "fast-check";
import { expect, test } from "vitest";
import { mysqlSyntax } from "@/lib/facts/sql/mysql/syntax";
import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import { tokensOf } from "@/lib/facts/sql/tokens";
import { credentialsIn, describeSettings, sourceSettingsSchema } from "../kinds";
import { POSTGRES_URL } from "../postgres/settings";
import { parseAddress } from "./address";
import { uniqueNames } from "./answer";
import { numberPlaceholders } from "./placeholders";

const seeded = { seed: 1, numRuns: 500 };
const trickyText = fc.string({ unit: fc.constantFrom(..."'\"`\\$-/*#eE:a \n") });

test("column names become unique, and the first of each keeps its name", () => {
  const names = fc.array(fc.constantFrom("a", "a_2", "a_3", "a_2_2", "b", ""));
  const property = fc.property(names, (names) => {
    const unique = uniqueNames(names);
    expect(new Set(unique).size).toBe(names.length);
    for (const name of names) expect(unique[names.indexOf(name)]).toBe(name);
  });
  fc.assert(property, seeded);
});

test.each([
  ["PostgreSQL", postgresSyntax, (text) => `'${text.replaceAll("'", "''")}'`],
  ["PostgreSQL, escaped", postgresSyntax, (text) => `E'${text.replace(/['\\]/g, "\\$&")}'`],
  ["PostgreSQL, dollars", postgresSyntax, (text) => `$q$${text}$q$`],
  ["MySQL", mysqlSyntax(), (text) => `"${text.replace(/["\\]/g, "\\$&")}"`],
  ["MySQL, names", mysqlSyntax(["ANSI_QUOTES"]), (text) => `"${text.replaceAll('"', '""')}"`],
])("%s: tokens cover any text, and quoted text holds no placeholder", (_, syntax, quote) => {
  const property = fc.property(trickyText, (text) => {
    const joined = [...tokensOf(text, syntax)].map(({ start, end }) => text.slice(start, end)).join("");
    expect(joined.replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    expect(numberPlaceholders(`SELECT ${quote(text)}, :x::int, a[1:n]`, syntax, () => "?")).toEqual({
      sql: `SELECT ${quote(text)}, ?::int, a[1:n]`,
      names: ["x"],
    });
  });
  fc.assert(property, seeded);
});

test.each([
  ["postgres://u@localhost/d", { port: 5432, tlsMode: "disable" }],
  [" postgresql://u:p%2F@[::1]:6/d%20b\n", { host: "::1", port: 6, password: "p/", database: "d b" }],
  ["postgres://u@/d?host=/run/pg&password=p", { host: "/run/pg", password: "p" }],
  ["postgres://u@db.example/d", { tlsMode: "prefer" }],
  ["postgres://u@db.example/d?ssl-mode=VERIFY_IDENTITY", { tlsMode: "verify-full" }],
  ["postgres://u@db.example/d?sslmode=require&sslrootcert=/ca", { tlsMode: "verify-ca" }],
  ["postgresql://u@h/d?schema=public&connection_limit=1&pgbouncer=true&connect_timeout=15", { host: "h" }],
  ["postgresql+psycopg2://u@h/d", { database: "d" }],
  ["jdbc:postgresql://h/d?user=u&password=p", { user: "u", password: "p" }],
  ["postgres://u@h/d?sslmode=require&sslaccept=strict", { tlsMode: "verify-full" }],
  ['postgres://u@h/d?ssl={"rejectUnauthorized":true}', { tlsMode: "verify-full" }],
])("reads %j", (url, address) => {
  expect(parseAddress(url, POSTGRES_URL)).toMatchObject(address);
});

test.each([
  [{ url: "mysql://u:hunter2@h/d" }, "must look like postgres://"],
  [{ url: "postgres://u:hunter2#x@h/d" }, "percent-encoded"],
  [{ url: "postgres://u:hunter2%@h/d" }, "%25"],
  [{ url: "postgres://h/d" }, "must name a user"],
  [{ url: "postgres://u@h/d?sslmod=hunter2" }, "has an option other than"],
  [{ queries: { query: { sql: "SELECT 1" } } }, "built-in"],
  [{ queries: { q: { sql: "SELECT :id" } } }, "uses :id"],
  [{ queries: { q: { sql: "SELECT $1", parameters: { id: "integer" } } } }, "write :id"],
  [{ readOnly: true, queries: { q: { sql: "DELETE FROM t", effect: "write" } } }, "must be read"],
])("refuses %j", (settings, cause) => {
  const { error } = sourceSettingsSchema.safeParse({
    kind: "postgres",
    url: "postgres://u@h/d",
    ...settings,
  });
  expect(error.message).toContain(cause);
  expect(error.message).not.toContain("hunter2");
});

test("the password is a credential, and is not in the summary", () => {
  const settings = { kind: "mysql", url: "mysql://app:hunter%402@db.example/shop" };
  expect(credentialsIn(settings)).toEqual(["hunter@2"]);
  expect(describeSettings(settings).target).toBe("db.example:3306/shop");
});
