import { CLAUDE_CODE_TOOLS } from "@/lib/catalog/coding/names";
import type { Rule } from "../rule";

// Browser code may import this file.

const holds = (when: string, description: string, message: string) =>
  ({ verdict: "hold", when: `facts.coding.${when}`, description, message }) as const;
const denies = (when: string, description: string, message: string) =>
  ({ ...holds(when, description, message), verdict: "deny" }) as const;

/** The default coding policy. A description is worded for the person who decides, and a message for the agent. */
const CODING_RULES = {
  "coding-delete": holds(
    "deletesOutside",
    "It deletes the project, its history, something outside it, or a folder that cannot be told from the command.",
    "Deleting this needs a person's approval. A path inside the project, written out, needs none.",
  ),
  "coding-machine": holds(
    "changesMachine",
    "It changes start-up files, system settings or a disk, or stops the machine.",
    "Changing the machine itself needs a person's approval.",
  ),
  "coding-force-push": holds(
    "forcePushes",
    "It overwrites or deletes history in a remote repository.",
    "Overwriting or deleting a remote branch needs a person's approval.",
  ),
  "coding-drop-data": holds(
    "dropsData",
    "It drops or empties a database, a table or a volume.",
    "Dropping data needs a person's approval.",
  ),
  "coding-publish": holds(
    "publishes",
    "It publishes a package, an image or a release, which others may fetch at once.",
    "Publishing needs a person's approval.",
  ),
  "coding-deploy": holds(
    "deploys",
    "It deploys, or changes a cloud account, a cluster or a hosted repository.",
    "Deploying, or changing a hosted system, needs a person's approval.",
  ),
  "coding-credentials": holds(
    "readsCredentials",
    "It reads a file of keys, tokens or passwords, or prints a stored credential.",
    "Reading credentials needs a person's approval.",
  ),
  "coding-upload": holds(
    "uploads",
    "It sends a file or a request body to another machine.",
    "Sending data to another machine needs a person's approval.",
  ),
  "coding-unlisted-host": holds(
    "unlistedHosts.size() > 0",
    "Its command contacts a host that is not on the list of allowed ones.",
    "A command that contacts this host needs a person's approval. To read a page, use the web tool.",
  ),
  "coding-hidden-command": holds(
    "hidesCommand",
    "It runs a shell command that cannot be read from its text, so no other rule can judge it.",
    "A command that is put together as it runs needs a person's approval. One that is written out may not.",
  ),
  "coding-run-download": denies(
    "runsDownload",
    "It runs a download as code, or gives one to another agent as instructions.",
    "A download may not be run or handed to an agent unread. Use a package registry, or ask the user to run it.",
  ),
  "coding-hook-settings": denies(
    "changesHook",
    "It changes the settings, script or token of the hook that reports to Gatehouse.",
    "These settings may be read but not changed or left out. Ask the user to change them.",
  ),
};

export type CodingRuleName = keyof typeof CODING_RULES;
export const codingRuleNames = Object.keys(CODING_RULES) as CodingRuleName[];

export const codingRules: Rule[] = codingRuleNames.map((name) => ({
  name,
  tools: [CLAUDE_CODE_TOOLS],
  ...CODING_RULES[name],
}));

/** No saved rule may have a built-in one's name. */
export function isBuiltIn({ name }: { name: string }): boolean {
  return Object.hasOwn(CODING_RULES, name);
}

/** The built-in rules that yield where this one matches. */
export function replacedBy({ replaces = [], hosts }: Partial<Rule>): CodingRuleName[] {
  return hosts ? ["coding-unlisted-host"] : replaces;
}

/** A rule that replaces built-in ones matches only where one of them does, so it releases nothing else. */
export function conditionOf(rule: Partial<Rule>): string | undefined {
  const replaced = replacedBy(rule).map((name) => CODING_RULES[name].when);
  if (replaced.length === 0) return rule.when;
  const parts = [replaced.join(" || "), rule.hosts && allAmong(rule.hosts), rule.when];
  // An expression may end in a comment.
  return parts.flatMap((part) => (part ? `(${part}\n)` : [])).join(" && ");
}

function allAmong(hosts: string[]): string {
  const names = hosts.filter((host) => !host.startsWith("*"));
  const endings = hosts.filter((host) => host.startsWith("*")).map((host) => host.slice(1));
  const hasEnding = `${JSON.stringify(endings)}.exists(ending, host.endsWith(ending))`;
  return `facts.coding.unlistedHosts.all(host, host in ${JSON.stringify(names)} || ${hasEnding})`;
}
