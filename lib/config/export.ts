import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import type { Context } from "@/lib/context";
import type { Json } from "@/lib/json/value";
import { printableKey } from "./mistakes";
import { redactorOf } from "./secrets/redact";
import { References, type SecretVariable } from "./secrets/references";
import { readSetup, type Setup } from "./setup";
import { namesSource, unknownNames } from "./unknown-names";
import { jsonReference, writeYaml } from "./write-yaml";

const PART_NOTES: Record<string, string> = {
  credentials: "what stands before the @, percent-encoded",
  password: "the password, percent-encoded",
  path: "the rest of the address",
  secret: "a credential that is repeated there",
  text: "a string literal's content",
};

export interface Export {
  /** A configuration file. It holds no secret. */
  text: string;
  variables: Map<string, SecretVariable>;
  warnings: string[];
}

/** The whole set-up, from the file and the console alike, as it stood at one moment. */
export async function exportConfig({ db, keys }: Pick<Context, "db" | "keys">): Promise<Export> {
  const { setup } = await db.$transaction((db) => readSetup(db, keys), { isolationLevel: "RepeatableRead" });
  const warnings = [...dropIdleGrants(setup), ...idleScopes(setup)];
  const builtIn = await db.source.findUnique({
    where: { name: CLAUDE_CODE },
    select: { toolSettings: true },
  });
  if (Object.keys(builtIn?.toolSettings ?? {}).length > 0) {
    warnings.push(
      `What was set for single tools of ${CLAUDE_CODE} is left out. In a file, use rules for that.`,
    );
  }
  if (setup.masking.dictionaries || setup.masking.exceptions) {
    warnings.push("The file holds masking's dictionaries and exceptions, which may be personal data.");
  }

  const references = new References();
  const redact = redactorOf(setup);
  const sections = Object.entries(setup).flatMap(([section, value]) => {
    if (Object.keys(value).length === 0) return [];
    const redacted = redact(
      value as Json,
      [section],
      ({ path: [, member = "", ...within], pieces, isNumber }) => {
        const name = section === "rules" ? (setup.rules[Number(member)]?.name ?? member) : member;
        const spelling = references.spell([section, name, ...within], pieces);
        return isNumber ? jsonReference(spelling) : spelling;
      },
    );
    return writeYaml(new Map([[section, redacted]]));
  });

  const { variables } = references;
  return { text: listVariables(variables) + (sections.join("\n") || "{}\n"), variables, warnings };
}

function listVariables(variables: Map<string, SecretVariable>): string {
  if (variables.size === 0) return "";
  const width = [...variables.keys()].reduce((widest, { length }) => Math.max(widest, length), 0);
  const lines = [...variables].map(([name, { place, part = "" }]) => {
    const note = PART_NOTES[part] ? ` (${PART_NOTES[part]})` : "";
    return `#   ${name.padEnd(width)}  ${place.map(printableKey).join(".")}${note}\n`;
  });
  return `# Secrets are left out. Set these variables before applying this file:\n${lines.join("")}\n`;
}

/** A grant for a source that does not exist gives nothing, and a file may not hold one. */
function dropIdleGrants({ sources, teams, agents }: Setup): string[] {
  const names = Object.keys(sources);
  const holders: [string, { tools?: string[]; mayRequest?: string[] }][] = [
    ...Object.entries(teams),
    ...Object.entries(agents),
  ];
  return holders.flatMap(([name, holder]) =>
    (["tools", "mayRequest"] as const).flatMap((list) => {
      const patterns = holder[list] ?? [];
      const idle = patterns.filter((pattern) => !namesSource(pattern, names));
      if (idle.length === patterns.length) delete holder[list];
      else holder[list] = patterns.filter((pattern) => !idle.includes(pattern));
      return idle.map((pattern) => `${name}'s grant ${pattern} names no source, and is left out.`);
    }),
  );
}

/** These stay, since only a person can tell what such a rule was meant to cover. */
function idleScopes({ sources, teams, agents, rules, masking, sso, providers }: Setup): string[] {
  const known = {
    sources: Object.keys(sources),
    teams: Object.keys(teams),
    agents: Object.keys(agents),
    providers: Object.keys(providers),
    contracts: new Map(),
  };
  return [...unknownNames({ teams: [], agents: [], rules, masking, sso }, known)].map(({ path, cause }) => {
    const [section, position, key] = path;
    const place =
      section === "rules"
        ? `the ${String(key)} of the rule ${rules[Number(position)]?.name}`
        : path.join(".");
    return `Correct ${place} before applying this file: ${cause}`;
  });
}
