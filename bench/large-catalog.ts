export const TOOL_COUNT = 3000;
export const RULE_COUNT = 1000;

const GROUP_SIZE = 30;

/** About the size of a real definition. Each has a schema of its own. */
export const manyTools = Array.from({ length: TOOL_COUNT }, (_, n) => ({
  name: `group${Math.floor(n / GROUP_SIZE)}_tool${n}`,
  description: `Looks up record type ${n}. ${"It takes a few filters, and returns a page of matching records. ".repeat(3)}`,
  inputSchema: {
    type: "object",
    properties: {
      message: { type: "string", maxLength: 200, description: "What to look for, in plain words." },
      amount: { type: "number", minimum: 0, description: `The least amount of a record of type ${n}.` },
      status: { enum: ["open", "closed", "archived"], description: "Only records in this state." },
    },
    required: ["message"],
  },
  annotations: { readOnlyHint: true },
}));

const CONDITIONS = [
  "has(args.amount) && args.amount > 500 && agent.team != 'finance'",
  "args.message.matches('(?i)\\\\b(password|secret)\\\\b')",
  "has(run.subject) && args.?status.orValue('open') in ['closed', 'archived']",
  "size(args.message) > 150 || tool.zone == 'external'",
  "tool.effect != 'read' && (now.getHours() < 7 || facts.url.private)",
];

/** Ten rules cover every tool, 100 a group of 30, and the rest five tools each: a call meets about 12. None matches. */
export const manyRules = Array.from({ length: RULE_COUNT }, (_, n) => {
  const some = [0, 1, 2, 3, 4].map((step) => `big__${manyTools[(n * 7 + step * 601) % TOOL_COUNT]?.name}`);
  const tools = n < 10 ? undefined : n < 110 ? [`big__group${n - 10}_*`] : some;
  return { name: `rule-${n}`, tools, when: CONDITIONS[n % CONDITIONS.length], verdict: "deny" as const };
});
