import { expect, onTestFinished, test, vi } from "vitest";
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
  ["facts.sql.statements == 0 && 1 != facts.sql.limit && args.a * 2.0 == 5", '{"a":2.5}'],
  [
    "args.a % args.b == 1 && args.a != 4 && args.big != args.a && args.big != 1.5",
    '{"a":5,"b":2,"big":9007199254740993}',
  ],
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

test.each([
  // In New York, 02:30 does not exist on this day.
  "timestamp('2027-03-13T17:30:00Z').getHours('Asia/Seoul') == 2",
  "timestamp('2027-03-14T07:30:00Z').getHours('America/New_York') == 3",
  "timestamp('2027-07-01T00:30:00Z').getDayOfYear() == 181",
  "now.getHours('-05:00') == 18 && now.getMinutes(args.zone) == 0 && now.getHours('UTC') == 23",
  "now.getDayOfWeek('+09:00') == 0 && now.getDate('+09:00') == 3 && now.getDayOfYear('+09:00') == 2",
])("whatever the machine's zone, %s", (source) => {
  vi.stubEnv("TZ", "America/New_York");
  onTestFinished(() => vi.unstubAllEnvs());

  expect(evaluate(source, '{"zone":"Asia/Kolkata"}')).toBe(true);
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
  [{ when: "now.getHours('Asia/Soul') > 9" }, ["when"], 13, "time zone"],
  [{ when: "'DELETE' in facts.sql.kinds" }, ["when"], 0, "lower case"],
  [{ when: "facts.sql.tables.exists(t, t in ['a', 'public.b'])" }, ["when"], 38, "without a schema"],
  [{ when: "!('/usr/bin/curl' in facts.shell.programs)" }, ["when"], 2, "without a folder"],
  [{ when: "tool.effect != 'reed'" }, ["when"], 15, "'read', 'write' or"],
  [{ budget: { limit: 1, per: "1d", sum: "agent.name" } }, ["budget", "sum"], 0, "must give a double"],
  [{ budget: { limit: 1, per: "daily" } }, ["budget", "per"], undefined, "24h"],
  [{ set: { a: { cel: "nobody" } } }, ["set", "a", "cel"], 0, "nobody"],
  [{ verdict: "deny", overrides: ["secret"] }, ["overrides"], undefined, "needs the verdict"],
  [{ tools: [] }, ["tools"], undefined, "at least one"],
])("a mistake is reported with its place: %j", (fields, path, start, words) => {
  const { mistakes } = checkRules([
    { name: "fine", verdict: "allow", when: "facts.sql.tables.all(t, args.names.exists(t, t == 'A.b'))" },
    { name: "faulty", verdict: "deny", ...fields },
  ]);

  expect(mistakes.map((mistake) => [mistake.path, mistake.start, mistake.message])).toEqual([
    [[1, ...path], start, expect.stringContaining(words)],
  ]);
});
