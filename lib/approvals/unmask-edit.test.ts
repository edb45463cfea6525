import fc from "fast-check";
import { expect, test } from "vitest";
import { unmaskEdit } from "./unmask-edit";

const raw = {
  sql: "DELETE FROM t WHERE phone = '010-2345-6789' AND n > 1",
  to: ["홍길동", "홍길순", "김철수"],
  rows: [{ phone: 1023456789, n: 1 }],
  key: "hunter2",
  note: "plain",
};
const shown = {
  sql: "DELETE FROM t WHERE phone = '010-****-6789' AND n > 1",
  to: ["홍**", "홍**", "김**"],
  rows: [{ phone: 6789, n: 1 }],
  key: "[hidden:secret]",
  note: "plain",
};
const edit = (changes) => unmaskEdit({ ...shown, ...changes }, raw, [shown]);

test.each([
  [{ note: "SELECT * FROM t" }, { note: "SELECT * FROM t" }],
  [{ rows: [{ phone: 6789, n: 2 }] }, { rows: [{ phone: 1023456789, n: 2 }] }],
  [{ to: ["김**", "박영희"] }, { to: ["김철수", "박영희"] }],
  [{ to: ["홍**", "홍**", "박영희"] }, { to: ["홍길동", "홍길순", "박영희"] }],
])("%j keeps the real values that were left alone", (changes, expected) => {
  expect(edit(changes)).toEqual({ ...raw, ...expected });
});

test.each([
  [{ sql: shown.sql.replace("> 1", "> 2") }, "arguments.sql"],
  [{ sql: "010-**99-0000" }, "arguments.sql"],
  [{ note: "use [hidden:secret]" }, "arguments.note"],
  [{ to: ["홍**", "김**"] }, "arguments.to.0"],
  [{ rows: [{ phone: 6789, n: 2 }, {}] }, "arguments.rows.0.phone"],
])("%j is refused, since a mask would run", (changes, path) => {
  expect(() => edit(changes)).toThrow(`${path}: was changed and still holds a mask`);
});

test("arguments in which nothing was masked come back as they were edited", () => {
  const args = fc
    .dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }))
    .map((value) => JSON.parse(JSON.stringify(value)));
  fc.assert(
    fc.property(args, args, (before, after) => {
      expect(unmaskEdit(after, before, [before])).toEqual(after);
    }),
    { seed: 7 },
  );
});
