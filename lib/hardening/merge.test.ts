import fc from "fast-check";
import { expect, test } from "vitest";
import { withBlock } from "./marked-block";
import { merge, NO_EDITS } from "./merge";
import { SettingsText } from "./settings-text";

const WANTED = {
  sandbox: { enabled: true, hosts: ["a.example", "b.example"] },
  hooks: { Pre: [{ run: "ours" }] },
};
const open = (text: string) => new SettingsText("settings.json", text);

const theirs = fc.record(
  {
    model: fc.string(),
    other: fc.jsonValue({ maxDepth: 2 }),
    sandbox: fc.record(
      { enabled: fc.constantFrom(true, false, null), hosts: fc.subarray(["a.example", "c.example"]) },
      { requiredKeys: [] },
    ),
    hooks: fc.record({ Pre: fc.subarray([{ run: "theirs" }]) }, { requiredKeys: [] }),
  },
  { requiredKeys: [] },
);
const saved = fc
  .tuple(theirs, fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\uFEFF"))
  .map(([value, indent, lineEnd, mark]) =>
    `${mark}${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", lineEnd),
  );

test("a merge loses nothing, changes nothing when repeated, and is undone to the byte", () => {
  fc.assert(
    fc.property(saved, (text) => {
      const settings = open(text);
      const before = settings.get([]);
      const edits = JSON.parse(JSON.stringify(merge(settings, WANTED, NO_EDITS)));
      const merged = settings.text;
      expect(JSON.parse(merged.trim())).toEqual({
        ...before,
        sandbox: {
          enabled: true,
          hosts: [...new Set([...(before.sandbox?.hosts ?? []), ...WANTED.sandbox.hosts])],
        },
        hooks: { Pre: [...(before.hooks?.Pre ?? []), { run: "ours" }] },
      });
      if (text.includes("\r\n")) expect(merged).not.toMatch(/[^\r]\n/);

      expect(merge(settings, WANTED, edits)).toEqual(edits);
      expect(settings.text).toBe(merged);
      expect(merge(settings, {}, edits)).toEqual(NO_EDITS);
      expect(settings.text).toBe(text);
    }),
    { seed: 9, numRuns: 150 },
  );
});

test("what a person changes after a merge outlasts its undoing", () => {
  const settings = open('{ "mode": "bypass", "big": 12345678901234567890 }');
  const edits = merge(settings, { mode: "plan", ...WANTED }, NO_EDITS);
  settings.set(["mode"], "auto");
  settings.addItem(["sandbox", "hosts"], "mine.example");
  merge(settings, {}, edits);
  expect(settings.get([])).toMatchObject({ mode: "auto", sandbox: { hosts: ["mine.example"] } });
  expect(settings.text).not.toMatch(/hooks|enabled/);
  expect(settings.text).toContain("12345678901234567890");
});

test("a later merge takes back what is no longer wanted, and still remembers the first value", () => {
  const settings = open('{"mode": "bypass"}');
  let edits = merge(settings, { mode: "plan", hosts: ["a", "b"] }, NO_EDITS);
  edits = merge(settings, { mode: "auto", hosts: ["b", "c"] }, edits);
  expect(settings.get([])).toEqual({ mode: "auto", hosts: ["b", "c"] });
  merge(settings, {}, edits);
  expect(settings.text).toBe('{"mode": "bypass"}');
});

test("of a name given twice, the one that counts is edited", () => {
  const settings = open('{"sandbox": {"enabled": true}, "sandbox": {"enabled": false}}');
  merge(settings, WANTED, NO_EDITS);
  expect(JSON.parse(settings.text).sandbox.enabled).toBe(true);
});

test.each([
  ['{\n  "a": 1,\n}', "Line 3: a comma comes before the closing bracket"],
  ["{\n  // why\n}", "Line 2: JSON has no comments"],
  ["[]", "must hold a JSON object"],
  ['{"sandbox": true}', "sandbox must be an object"],
  ['{"sandbox": {"hosts": "a"}}', "sandbox.hosts must be a list"],
])("%j is refused with its cause", (text, cause) => {
  expect(() => merge(open(text), WANTED, NO_EDITS)).toThrow(cause);
});

const MARKERS = { begin: "<!-- begin -->", end: "<!-- end -->" };
const withLines = (text: string, ...lines: string[]) => withBlock("CLAUDE.md", text, MARKERS, lines);

test("a block is added once, and taken out to the byte", () => {
  const texts = fc
    .array(fc.constantFrom("word", "\n", "\r\n", "\r", " ", "\uFEFF"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const marked = withLines(text, "ours");
      expect(withLines(withLines(text, "older"), "ours")).toBe(marked);
      expect(withLines(marked)).toBe(text);
    }),
    { seed: 9 },
  );
  expect(withLines(`${withLines("above", "ours")}below\n`)).toBe("above\nbelow\n");
  expect(() => withLines(`${MARKERS.begin}\nmine`)).toThrow("or neither");
});
