import fc from "fast-check";
import { expect, it } from "vitest";
import { indexNames } from "./name-index";
import { Whitelist } from "./whitelist";

const names = fc.array(fc.stringMatching(/^[aB_-]{1,3}$/), { maxLength: 30 });
const grant = fc.record({
  pattern: fc.stringMatching(/^[aB_-]{0,3}\*?$/),
  expiresAt: fc.constantFrom(null, new Date(1), new Date(9)),
});

it("finds the same tools as trying each, also where grants overlap or have expired", () => {
  const property = fc.property(names, fc.array(grant), (offered, grants) => {
    const index = indexNames(offered);
    const whitelist = new Whitelist(grants, { now: () => 5 });
    const found = index.coveredBy(whitelist).map(({ exposedName }) => exposedName);
    expect(found).toEqual(offered.filter((name) => whitelist.covers(name)).sort());
    for (const { pattern } of grants)
      expect(index.hasAny(pattern)).toBe(offered.some((name) => new Whitelist([pattern]).covers(name)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
