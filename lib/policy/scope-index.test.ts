import fc from "fast-check";
import { expect, it } from "vitest";
import { Whitelist } from "@/lib/agents/whitelist";
import { ScopeIndex } from "./scope-index";

const pattern = fc.stringMatching(/^[ab_]{0,3}\*?$/);

it("finds the same rules, in the same order, as trying each", () => {
  const property = fc.property(fc.array(fc.array(pattern)), pattern, (scopes, name) => {
    const rules = scopes.map((patterns, position) => ({ position, tools: new Whitelist(patterns) }));
    expect(new ScopeIndex(rules).covering(name)).toEqual(rules.filter(({ tools }) => tools.covers(name)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
