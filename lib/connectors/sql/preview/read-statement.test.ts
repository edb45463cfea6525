import fc from "fast-check";
import { expect, test } from "vitest";
import { mysqlSyntax } from "@/lib/facts/sql/mysql/syntax";
import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import { mysqlPreviews } from "../../mysql/preview";
import { postgresPreviews } from "../../postgres/preview";
import { Template } from "./parameters";
import { readStatement } from "./read-statement";
import { isUnpinned } from "./unpinned";

const DIALECTS = [
  [postgresSyntax, postgresPreviews],
  [mysqlSyntax(), mysqlPreviews],
];
const seeded = { seed: 7, numRuns: 500 };

test("any jumble of words is either read or turned down", () => {
  const words =
    `delete update insert replace with drop truncate table from using set where order by limit returning
    into values default on conflict do constraint as join only t "q" 'x' 1 ( ) [ ] , . * = ;`.split(/\s+/);
  const jumble = fc.array(fc.constantFrom(...words), { maxLength: 14 });
  fc.assert(
    fc.property(
      fc.constantFrom("DELETE FROM t", "UPDATE t SET", "INSERT INTO t", ""),
      jumble,
      (start, rest) => {
        for (const [syntax, grammar] of DIALECTS) {
          try {
            expect(readStatement([start, ...rest].join(" "), syntax, grammar).verb).toBeDefined();
          } catch (error) {
            if (!isUnpinned(error)) throw error;
          }
        }
      },
    ),
    seeded,
  );
});

test("no keyword in a string, a comment, brackets or a name ends a clause", () => {
  const keyword = fc.constantFrom(
    "WHERE",
    "RETURNING",
    "LIMIT",
    "ORDER BY",
    "FROM",
    "USING",
    "SET",
    ",",
    ";",
  );
  const hide = fc.constantFrom(
    (word) => `'${word}'`,
    (word) => `1 /* ${word} */ + 1`,
    (word) => `1 -- ${word}\n + 1`,
    (word) => `f(a ${word} b)`,
    (word) => (/^\w+$/.test(word) ? `t.${word}` : "1"),
  );
  const expression = fc.tuple(hide, keyword).map(([hidden, word]) => hidden(word));
  fc.assert(
    fc.property(expression, expression, (value, where) => {
      for (const [syntax, grammar] of DIALECTS) {
        expect(
          readStatement(`UPDATE t SET a = ${value} WHERE ${where} -- end`, syntax, grammar),
        ).toMatchObject({
          assignments: [{ column: "a", value }],
          where,
          returning: "",
        });
      }
    }),
    seeded,
  );
});

test("a part of a statement takes its own parameters with it", () => {
  const numbered = new Template(
    { sql: "$1 | $3 '$1' a$1 $2 $3", params: ["a", "b", "c"] },
    postgresSyntax,
    "numbered",
  );
  expect(numbered.bind(numbered.text.split("|")[1])).toEqual({
    sql: " $1 '$1' a$1 $2 $1",
    params: ["c", "b"],
  });

  const inOrder = new Template({ sql: "? | '?' ?", params: ["a", "b"] }, mysqlSyntax(), "in order");
  expect(inOrder.bind(inOrder.text.split("|")[1].repeat(2))).toEqual({
    sql: " '?' ? '?' ?",
    params: ["b", "b"],
  });
});
