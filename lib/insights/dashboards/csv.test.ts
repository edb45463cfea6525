import { expect, test } from "vitest";
import { toCsv } from "./csv";

const columns = [
  { key: "net", label: "Net", unit: "change" },
  { key: "rate", label: "Rate", unit: "share" },
  { key: "wait", label: "Wait", unit: "ms" },
];

test("a file has a byte order mark, quoted text, plain numbers and CRLF", () => {
  const rows = [{ label: '홍 "H", Jr.', values: { net: -3, rate: 2 / 3, wait: null } }];
  expect(toCsv({ heading: "Person", columns, rows })).toBe(
    '\uFEFF"Person","Net","Rate (%)","Wait (ms)"\r\n"홍 ""H"", Jr.",-3,66.667,\r\n',
  );
});

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1", "'-1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["  =1", "'  =1"],
  ["＝1", "'＝1"],
  ["\t=1", "'\t'=1"],
  ["Ana;=1+1", "Ana;'=1+1"],
  ["Ana-Maria", "Ana-Maria"],
])("%j is no formula, as a row's label or as a column's", (label, written) => {
  expect(toCsv({ heading: label, columns: [], rows: [{ label, values: {} }] })).toBe(
    `\uFEFF"${written}"\r\n"${written}"\r\n`,
  );
});
