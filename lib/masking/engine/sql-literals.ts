import { eachMatch, endOf, matchAt } from "../detect/patterns";
import { siblingsNamed } from "./container";
import type { Field } from "./field";
import { typeOfValue } from "./field-values";
import type { Finding } from "./findings";
import type { Pass } from "./pass";

const NAME = String.raw`["\x60]?([\w가-힣]{1,64})["\x60]?`;
const TABLE = String.raw`(?:[\w"\x60]{1,64}\.){0,2}${NAME}`;
const STRING = "'((?:[^']|''){0,300})'(?!')";

const PLACEHOLDER = /^(?:%s|\?|\$\w+|[$#]?\{.*\}|<.*>|["+ ].*["+ ])$/;
const SHORTEST_STATEMENT = 24;
const IS_STATEMENT = /\b(?:where|values|set)[\s(]/i;
const READ_TABLE = new RegExp(String.raw`\b(?:from|update|join)\s{1,20}${TABLE}`, "gi");
const COMPARISON = new RegExp(
  String.raw`(?<![\w가-힣])${NAME}\)?\s{0,20}(?:=|<>|!=|\s(?:not )?(?:i?like|in\s?\())\s{0,20}(?=')`,
  "gi",
);
const LISTED_STRING = new RegExp(String.raw`${STRING}(?:,\s{0,20})?`, "y");
const INSERT = new RegExp(
  String.raw`\binto\s{1,20}${TABLE}\s{0,20}\(([^()]{1,4000})\)\s{0,20}values\s{0,20}`,
  "gi",
);
const ROW_START = /,?\s{0,40}\(\s{0,40}/y;
/** A string, or a number or a call such as `now()`, and the comma or bracket that ends it. */
const CELL =
  /(?:N?'((?:[^']|''){0,8000})'|[\w.+-]{1,64}(?:\([^()]{0,200}\))?)(?:::\w{1,20})?\s{0,40}([,)])\s{0,40}/y;

/** The strings that an SQL statement puts into a sensitive column or compares with one, as in a trace or a dump. */
export function findSqlLiterals(pass: Pass, text: string): Finding[] {
  if (text.length < SHORTEST_STATEMENT || !IS_STATEMENT.test(text)) return [];
  const findings: Finding[] = [];
  const take: Take = (field, value, start) => {
    const { claim } = field;
    if (!claim || !value || PLACEHOLDER.test(value)) return;
    if (claim.basis !== "declared" && !typeOfValue(claim.type, value, claim.basis === "possible")) return;
    findings.push({ start, end: start + value.length, type: claim.type, why: claim.why, field });
  };
  takeInserted(pass, text, take);
  if (text.includes("'")) takeCompared(pass, text, take);
  return findings;
}

type Take = (column: Field, value: string | undefined, start: number) => void;

function takeInserted(pass: Pass, text: string, take: Take): void {
  eachMatch(INSERT, text, (insert) => {
    const [, table = "", list = ""] = insert;
    const names = list.split(",").map((name) => name.replace(/[\s"`[\]]/g, ""));
    const siblings = siblingsNamed(pass, names);
    const columns = names
      .map((name) => pass.fields.member(pass.fields.named(table), name))
      .map((column) => column.settle?.(siblings, -1) ?? column);

    let position = endOf(insert);
    for (let row = matchAt(ROW_START, text, position); row; row = matchAt(ROW_START, text, position)) {
      position = endOf(row);
      for (const column of columns) {
        const cell = matchAt(CELL, text, position);
        if (!cell) break;
        take(column, cell[1], position + cell[0].indexOf("'") + 1);
        position = endOf(cell);
      }
    }
    INSERT.lastIndex = position;
    // Rows on lines of their own are read as lists, which go by this header.
    if (/^,?\s*$/.test(text.slice(position, position + 40))) pass.header = names;
  });
}

function takeCompared(pass: Pass, text: string, take: Take): void {
  let table: Field | undefined;
  eachMatch(READ_TABLE, text, ([, name = ""]) => {
    if (table?.subject !== "person") table = pass.fields.named(name);
  });
  if (!table) return;
  const parent = table;
  eachMatch(COMPARISON, text, (comparison) => {
    const column = pass.fields.member(parent, comparison[1] ?? "");
    let literal = matchAt(LISTED_STRING, text, endOf(comparison));
    for (; literal; literal = matchAt(LISTED_STRING, text, endOf(literal))) {
      take(column, literal[1], literal.index + 1);
      COMPARISON.lastIndex = endOf(literal);
    }
  });
}
