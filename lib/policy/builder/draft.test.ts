import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { ExactNumber } from "@/lib/json/value";
import { fromDraft, toDraft, withOutcome } from "./draft";
import { changeOutcome } from "./outcome";

test.each([
  { name: "a", verdict: "deny" },
  {
    name: "b",
    tools: ["x__*"],
    agents: ["bot"],
    teams: ["t"],
    when: "args.a + 1 > 2",
    verdict: "hold",
    shadow: true,
  },
  {
    name: "c",
    description: "d",
    verdict: "mask",
    mask: ["note"],
    message: "m",
    clamp: { n: { min: 0, max: 5 } },
  },
  {
    name: "d",
    set: {
      a: "5",
      b: 5,
      c: { cel: "run.subject" },
      d: { cel: "1 + 1" },
      e: new ExactNumber("9007199254740993"),
      f: null,
      g: "a\nb",
    },
  },
  { name: "e", verdict: "warn", budget: { limit: 0, per: "1h", sum: "args.n", by: "agent.team" } },
  { name: "f", verdict: "hold", consult: { url: "http://127.0.0.1:1/v1", timeoutMs: 50 } },
  { name: "g", when: 'args.channel == "#team"', zone: "internal", content: "code" },
  { name: "h", verdict: "hold", overrides: ["secret", "carries_mask"] },
  { name: "i", verdict: "mask" },
])("the rule $name comes out of the editor as it went in", (rule) => {
  const { text, mistakes } = fromDraft(toDraft(rule));
  expect({ rule: parseJson(text), mistakes }).toEqual({ rule, mistakes: [] });
});

test("what is unfinished is a mistake, and never a wider rule", () => {
  const draft = {
    ...toDraft({ name: "", tools: [], clamp: {} }),
    when: { match: "all", rows: [{ field: ["args", "n"], operator: "above", values: ["many"] }] },
    set: [{ name: "a", as: "json", value: "{" }],
    clamp: [
      { name: "n", min: "", max: "1,000" },
      { name: "n", min: "1", max: "" },
    ],
  };
  const places = fromDraft(draft).mistakes.map(({ path }) => path.join("."));
  expect(places).toEqual(["name", "tools", "rows.0", "set.a", "clamp.n", "clamp.n"]);
});

test("leaving an argument out gains nothing when a hold becomes an allow", () => {
  const held = toDraft({
    name: "a",
    verdict: "hold",
    when: "args.?n.orValue(null) == null ? true : args.n > 5",
  });
  const allowed = withOutcome(held, "verdict", "allow");
  expect(allowed.when.rows[0].ifAbsent).toBe(false);
  expect(withOutcome(allowed, "verdict", "mask").when.rows[0].ifAbsent).toBeUndefined();
  expect(withOutcome(allowed, "budget", "allow")).toMatchObject({ verdict: "deny", when: held.when });
});

test("a call that names no channel does not count as internal, nor lift a refusal", () => {
  const when = 'args.?channel.orValue(null) == null ? true : args.channel == "#team"';
  const held = toDraft({ name: "a", verdict: "hold", message: "m", when });
  const inside = changeOutcome(withOutcome(held, "classify", "hold"), { zone: "internal" });
  expect(parseJson(fromDraft(inside).text)).toEqual({
    name: "a",
    when: when.replace("true", "false"),
    zone: "internal",
  });
  expect(changeOutcome(inside, { zone: "external" }).when).toEqual(held.when);
  expect(parseJson(fromDraft(withOutcome(inside, "verdict", "")).text)).toEqual({
    name: "a",
    when,
    verdict: "deny",
    message: "m",
  });
  expect(changeOutcome(held, { overrides: ["secret"] }).when.rows[0].ifAbsent).toBeUndefined();
});
