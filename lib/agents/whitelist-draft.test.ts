import fc from "fast-check";
import { expect, it } from "vitest";
import { Whitelist } from "./whitelist";
import { WhitelistDraft } from "./whitelist-draft";

const NAMES = ["a__get", "a__get_all", "a__put", "b__get"];
const PATTERNS = [...NAMES, "a__gone", "a__get*", "a__ge*", "a__*", "b__*", "*"];
const tools = NAMES.map((name) => ({ name, state: "active" }));

it("foretells exactly what the gate will allow once it is saved", () => {
  const patterns = fc.subarray(PATTERNS, { maxLength: 3 });
  const edits = fc.array(fc.tuple(fc.constantFrom(...PATTERNS), fc.boolean()), { maxLength: 6 });
  fc.assert(
    fc.property(patterns, patterns, patterns, edits, (own, file, team, edits) => {
      const origins = { console: own.filter((pattern) => !file.includes(pattern)), file, team };
      const grants = Object.entries(origins).flatMap(([from, list]) =>
        list.map((pattern) => ({ from, pattern })),
      );
      const draft = new WhitelistDraft({ grants, tools }, new Map(edits));
      expect(origins.console).toEqual(expect.arrayContaining(draft.remove));

      const before = new Whitelist([...own, ...file, ...team]);
      const kept = own.filter((pattern) => !draft.remove.includes(pattern));
      const after = new Whitelist([...kept, ...draft.add, ...file, ...team]);
      expect(draft.difference()).toEqual({
        gained: tools.filter(({ name }) => after.covers(name) && !before.covers(name)),
        lost: tools.filter(({ name }) => !after.covers(name) && before.covers(name)),
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("lists wildcards and the grants that match nothing", () => {
  const grants = ["a__get", "a__gone", "a__get*", "c__*"].map((pattern) => ({ from: "console", pattern }));
  const draft = new WhitelistDraft({ grants, tools }, new Map());
  expect(draft.patterns().map(({ pattern, matches }) => [pattern, matches])).toEqual([
    ["a__gone", 0],
    ["a__get*", 2],
    ["c__*", 0],
  ]);
  expect(draft.alsoGrantedBy("c__*")).toBeUndefined();
});
