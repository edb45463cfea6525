import { expect, test } from "vitest";
import { NO_FACTS } from "@/lib/facts/facts";
import { parseJson } from "@/lib/json/parse";
import { RuleLanguage } from "./cel";
import { checkRules } from "./compile-rule";

function evaluate(source: string, args: string) {
  const language = new RuleLanguage();
  const input = {
    agent: { id: "agt_1", name: "bot", team: "" },
    run: { id: "run_1" },
    tool: { name: "app__put", source: "app", effect: "write", zone: "internal" },
    args: parseJson(args),
    facts: NO_FACTS,
    now: Date.parse("2027-01-02T23:30:00Z"),
  };
  return language.compile(source).evaluate(language.variablesOf(input));
}

test.each([
  ["args.a * 2 == 5 && args.b / 2 == 2.5 && args.b % 2 == 1", '{"a":2.5,"b":5}'],
  ["args.id == 9007199254740993 && args.id != 9007199254740992", '{"id":9007199254740993}'],
  ["string(args.id) == '1234567890123' && args.id in [1234567890123]", '{"id":1234567890123}'],
  [
    "args.constructor == 1 && args['__proto__'] == 2 && !has(args.toString)",
    '{"constructor":1,"__proto__":2}',
  ],
  ["now.getHours('Asia/Seoul') == 8 && now.getDayOfWeek() == 6", "{}"],
  ["!has(run.subject) && !facts.url.private && size(facts.path.paths) == 0", "{}"],
  ["args.items.exists(item, item.matches('(?i)^ab+$'))", '{"items":["x","ABB"]}'],
])("%s", (source, args) => {
  expect(evaluate(source, args)).toBe(true);
});

test("a pattern that would backtrack for ever finishes, wherever it stands and whoever supplies it", () => {
  const args = JSON.stringify({ text: `${"a".repeat(5000)}!`, pattern: "^(a+)+$" });

  expect(evaluate("args.text.matches('^(a+)+$')", args)).toBe(false);
  expect(evaluate("[args.text].exists(t, {'k': t.matches(args.pattern)}.k)", args)).toBe(false);
  expect(evaluate("cel.bind(t, args.text, true ? t.matches('^(a+)+$') : true)", args)).toBe(false);
});

test.each([
  [{ when: "args.amount >" }, ["when"], 13, "EOF"],
  [{ when: "true && agent.nmae == 'x'" }, ["when"], 14, "nmae"],
  [{ when: "tool.name > 5" }, ["when"], 0, "string > int"],
  [{ when: "tool.name" }, ["when"], 0, "must give a bool"],
  [{ when: "args.a.matches('(?=x)')" }, ["when"], 15, "RE2"],
  [{ budget: { limit: 1, per: "1d", sum: "agent.name" } }, ["budget", "sum"], 0, "must give a double"],
  [{ budget: { limit: 1, per: "daily" } }, ["budget", "per"], undefined, "24h"],
  [{ set: { a: { cel: "nobody" } } }, ["set", "a", "cel"], 0, "nobody"],
  [{ verdict: "mask" }, ["mask"], undefined, "must list"],
  [{ tools: [] }, ["tools"], undefined, "at least one"],
])("a mistake is reported with its place: %j", (fields, path, start, words) => {
  const { mistakes } = checkRules([
    { name: "fine", verdict: "allow" },
    { name: "faulty", verdict: "deny", ...fields },
  ]);

  expect(mistakes.map((mistake) => [mistake.path, mistake.start, mistake.message])).toEqual([
    [[1, ...path], start, expect.stringContaining(words)],
  ]);
});
