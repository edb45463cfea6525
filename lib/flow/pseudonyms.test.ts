import { expect, test } from "vitest";
import { hideRestored, restorePseudonyms } from "./pseudonyms";

const NAME = "pii_name_0123456789abcdef";

function restore(args, argumentKinds = {}, { value = "Maeve O'Brien", named = [], isLookup = true } = {}) {
  const valueBehind = (pseudonym) => (pseudonym === NAME ? value : undefined);
  return restorePseudonyms(args, { valueBehind, argumentKinds, named, isLookup }).arguments;
}

test.each([
  `SELECT * FROM c WHERE name = '${NAME}'`,
  `SELECT * FROM c WHERE name ILIKE '%${NAME}%' AND note <> 'it''s -- fine'`,
  `SELECT * FROM c WHERE lower(name) = lower('${NAME}')`,
  `SELECT * FROM c WHERE name IN ('a', '${NAME}')`,
])("a value that is only compared is restored, and quoted: %s", (sql) => {
  expect(restore({ sql }, { sql: "postgres" }).sql).toBe(sql.replace(NAME, "Maeve O''Brien"));
});

test.each([
  `SELECT reverse('${NAME}')`,
  `SELECT '${NAME}'`,
  `SELECT * FROM c WHERE name = ${NAME}`,
  `SELECT reverse($$='${NAME}'$$)`,
  `SELECT reverse("='${NAME}'")`,
  `SELECT reverse('\\'='${NAME}')`,
  `SELECT reverse(/* = */'${NAME}')`,
  `SELECT 1 WHERE 1 = '${NAME}'::int`,
  `SELECT 1 IN (1), reverse('${NAME}')`,
])("anywhere else it could be read back, and is not restored: %s", (sql) => {
  expect(restore({ sql }, { sql: "sql" }).sql).toBe(sql);
});

test("parameters are restored only if each placeholder is compared", () => {
  const paramsFor = (sql) => restore({ sql, params: [NAME] }, { sql: "postgres" }).params;
  expect(paramsFor("SELECT * FROM c WHERE name = $1")).toEqual(["Maeve O'Brien"]);
  expect(paramsFor("SELECT reverse($1)")).toEqual([NAME]);
});

test("a value is encoded for a URL, and never enters a shell command", () => {
  const args = { url: `https://crm.example/?q=${NAME}`, command: `grep ${NAME} list` };
  expect(restore(args, { url: "url", command: "shell" }, { value: "a&b=c" })).toEqual({
    url: "https://crm.example/?q=a%26b%3Dc",
    command: args.command,
  });
});

test("outside a lookup, only named arguments are restored", () => {
  const args = { mail: { to: [NAME.toUpperCase()], body: NAME } };
  expect(restore(args, {}, { named: ["mail.to"], isLookup: false })).toEqual({
    mail: { to: ["Maeve O'Brien"], body: NAME },
  });
});

test("a restored value that a source repeats turns back into its pseudonym", () => {
  const result = { content: [{ type: "text", text: `No match for Rubija. {"asked":"Rubija"} Rubijanne` }] };
  expect(hideRestored(result, { [NAME]: "Rubija" }).content[0].text).toBe(
    `No match for ${NAME}. {"asked":"${NAME}"} Rubijanne`,
  );
});
