import fc from "fast-check";
import { expect, it } from "vitest";
import { joinCommandLine, splitCommandLine } from "./command-line";

it.each([
  [`npx  -y 'a b' "c d" e\\ f ""`, ["npx", "-y", "a b", "c d", "e f", ""]],
  ["docker run \\\n  -i \\   image", ["docker", "run", "-i", "image"]],
  [
    `run "a|b;c" $HOME ~/* https://example.com/?a=1&b=2#c`,
    ["run", "a|b;c", "$HOME", "~/*", "https://example.com/?a=1&b=2#c"],
  ],
])("splits %j, and expands nothing", (line, words) => {
  expect(splitCommandLine(line)).toEqual({ words });
});

it.each([
  ["run 'a", "not closed"],
  ["cd app && run", "No shell"],
  ["run 2>/dev/null", "No shell"],
  ["run $(pwd)", "No shell"],
  ["KEY=1 run", "Environment variables"],
])("refuses %s", (line, problem) => {
  expect(splitCommandLine(line).problem).toContain(problem);
});

it("splits what it joined", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a \\'\"$|;`") });
  fc.assert(
    fc.property(fc.array(word), (args) => {
      expect(splitCommandLine(joinCommandLine(["run", ...args])).words).toEqual(["run", ...args]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
