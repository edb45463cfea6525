import { loadConfig } from "@/lib/config/load";
import { validateConfig } from "@/lib/config/validate";
import type { ConfigFileCommand } from "./file-arguments";
import { counted, printLines, warn } from "./output";
import type { Invocation } from "./storage";

/** Resolves to the exit status. It opens no database. */
export async function runValidate(command: ConfigFileCommand, { environment }: Invocation): Promise<number> {
  const config = await loadConfig(command.file, environment.variables, {
    secretsOptional: command.withoutSecrets,
  });
  const { offers, warnings } = await validateConfig(config, command);
  const { file, sources, teams, agents, rules } = config;
  const unlisted = sources.map(({ name }) => name).filter((name) => !offers.has(name));
  const contents = Object.entries({ source: sources, team: teams, agent: agents, rule: rules });
  warn(warnings);
  await printLines([
    `${file} is valid: ${contents.map(([noun, { length }]) => counted(length, noun)).join(", ")}.`,
    ...(unlisted.length > 0
      ? [`Only a connection can tell the names of the tools of ${unlisted.join(", ")}.`]
      : []),
  ]);
  return 0;
}
