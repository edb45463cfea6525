import { expect, test } from "vitest";
import { findFaults } from "./fuzz";
import { targets } from "./targets/all";

const rounds = { seed: 1, numRuns: 60 };

test.each(targets)("$name reads its samples, and reads or refuses their mutations", async (target) => {
  for (const sample of target.samples) await target.read(sample);
  expect([...(await findFaults(target, rounds))]).toEqual([]);
});

test("a reader that trusts the shape of its input is found out", async () => {
  const read = (input) => JSON.parse(input).names.map((name) => name.trim());
  const faults = await findFaults(
    { name: "trusting", samples: ['{"names":["a"]}'], tokens: ["b"], read },
    rounds,
  );
  expect([...faults.keys()].join()).toContain("TypeError");
});
