import type { Rule } from "../rule";

export interface Template {
  title: string;
  /** What is left to do. */
  advice: string;
  /** An empty `tools` has to be filled in before it can be saved. */
  rule: Rule;
}

const coversMarked = (kind: string) => `It covers every tool that has an argument marked as ${kind}.`;

export const templates: Template[] = [
  {
    title: "Large amounts",
    advice: "Choose the tools, the argument and the threshold.",
    rule: {
      name: "large-amounts",
      description: "Holds a call whose amount is above a threshold.",
      tools: [],
      when: "args.?amount.orValue(null) == null ? true : args.amount > 500",
      verdict: "hold",
      message: "Amounts of this size are checked by a person.",
    },
  },
  {
    title: "Own customer only",
    advice: "Choose the tools, and the argument that names the customer.",
    rule: {
      name: "own-customer-only",
      description: "Denies a call about anyone but the end user of the run.",
      tools: [],
      when: "args.?customerId.orValue(null) == null ? true : string(args.customerId) != run.subject",
      verdict: "deny",
      message: "Only the current customer's records are available.",
    },
  },
  {
    title: "Refunds a day",
    advice: "Choose the tools, the argument to add up and the limit.",
    rule: {
      name: "refunds-a-day",
      description: "Limits the sum that each agent may refund in 24 hours.",
      tools: [],
      budget: { sum: "args.amount", limit: 2000, per: "24h" },
      verdict: "deny",
      message: "The budget for refunds is spent. Try again later.",
    },
  },
  {
    title: "Rate limit",
    advice: "Choose the tools and the rate.",
    rule: {
      name: "rate-limit",
      description: "Limits how many calls each agent may make in a minute.",
      tools: [],
      budget: { limit: 60, per: "1m" },
      verdict: "deny",
      message: "Too many calls. Wait before the next one.",
    },
  },
  {
    title: "No DELETE without WHERE",
    advice: coversMarked("SQL"),
    rule: {
      name: "no-delete-without-where",
      description: "Denies SQL that would delete or update every row of a table.",
      when: "facts.sql.changesEveryRow",
      verdict: "deny",
      message: "Name the rows to change in a WHERE clause.",
    },
  },
  {
    title: "No unbounded SELECT",
    advice: coversMarked("SQL"),
    rule: {
      name: "no-unbounded-select",
      description: "Denies a SELECT with no LIMIT, or with a very high one.",
      when: "facts.sql.missingLimit || facts.sql.limit > 1000",
      verdict: "deny",
      message: "Ask for fewer rows, with a LIMIT.",
    },
  },
  {
    title: "Clamp a page size",
    advice: "Choose the tools, and the argument that holds the size.",
    rule: {
      name: "small-pages",
      description: "Lowers a page size that is too large, and sets one that is missing.",
      tools: [],
      clamp: { limit: { max: 100 } },
    },
  },
  {
    title: "No curl",
    advice: coversMarked("shell"),
    rule: {
      name: "no-curl",
      description: "Denies a command that would run curl or wget, also through sh -c, env or xargs.",
      when: 'facts.shell.programs.exists(x, x in ["curl", "wget"])',
      verdict: "deny",
      message: "This program is not available here.",
    },
  },
  {
    title: "No private addresses",
    advice: coversMarked("a URL or as shell"),
    rule: {
      name: "no-private-addresses",
      description: "Denies a URL or a command that names a private or local address.",
      when: "facts.url.private || facts.shell.private",
      verdict: "deny",
      message: "Only public addresses may be contacted.",
    },
  },
  {
    title: "Internal channel",
    advice: "Choose the tool that posts, and name the channels that only your own people read.",
    rule: {
      name: "internal-channel",
      description: "Treats a post to #team as staying inside, though the chat service is external.",
      tools: [],
      when: 'args.?channel.orValue(null) == null ? false : args.channel in ["#team"]',
      zone: "internal",
    },
  },
  {
    title: "Mask what is sent",
    advice: "Choose the tools.",
    rule: {
      name: "mask-what-is-sent",
      description: "Masks the personal data and secrets in a call's arguments, and lets it run.",
      tools: [],
      verdict: "mask",
    },
  },
  {
    title: "Ask before sharing",
    advice: "Choose the tools that may have a reason to send personal data out.",
    rule: {
      name: "ask-before-sharing",
      description: "Holds every call, and lets a person release personal data that would be refused.",
      tools: [],
      verdict: "hold",
      overrides: ["read_personal_data"],
    },
  },
  {
    title: "Office hours",
    advice: "Choose the tools, the hours and the time zone.",
    rule: {
      name: "office-hours",
      description: "Holds calls made at night or at the weekend.",
      tools: [],
      when: 'now.getHours("UTC") < 9 || now.getHours("UTC") >= 18 || now.getDayOfWeek("UTC") in [0, 6]',
      verdict: "hold",
    },
  },
  {
    title: "Ask OPA",
    advice: "Choose the tools, and give the address of the decision.",
    rule: {
      name: "ask-opa",
      description: "Denies a call unless Open Policy Agent allows it.",
      tools: [],
      consult: { url: "http://127.0.0.1:8181/v1/data/gatehouse/allow" },
      verdict: "deny",
    },
  },
  {
    title: "Tokens a day",
    advice: "Choose the models and the limit.",
    rule: {
      name: "tokens-a-day",
      description: "Denies model calls once an agent has used its tokens for the day.",
      models: ["*"],
      budget: { sum: "tokens.total", limit: 1_000_000, per: "24h" },
      verdict: "deny",
    },
  },
];
