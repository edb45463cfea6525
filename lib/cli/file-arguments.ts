import {
  asksForHelp,
  defaultDataDir,
  misuse,
  parseOptions,
  refuseOtherOptions,
  resolvePath,
} from "./arguments";

export interface ConfigFileCommand {
  name: "config";
  action: "validate" | "diff" | "apply";
  dataDir: string;
  file: string;
  withoutSecrets: boolean;
  partial: boolean;
}

export type ConfigCommand = ConfigFileCommand | { name: "config"; action: "export"; dataDir: string };

export interface PolicyTestCommand {
  name: "policy";
  configPath: string;
  files: string[];
  partial: boolean;
}

export interface PolicyReplayCommand {
  name: "replay";
  configPath: string;
  dataDir: string;
  range: { last?: string; since?: string; until?: string };
}

/** A command that reads or writes files, and then ends. */
export type FileCommand = ConfigCommand | PolicyTestCommand | PolicyReplayCommand;

const OPTIONS = {
  config: { type: "string" },
  "data-dir": { type: "string" },
  "without-secrets": { type: "boolean" },
  partial: { type: "boolean" },
  last: { type: "string" },
  since: { type: "string" },
  until: { type: "string" },
} as const;

const OPTIONS_TAKEN: Record<string, string[]> = {
  "config validate": ["without-secrets", "partial"],
  "config diff": ["data-dir"],
  "config apply": ["data-dir"],
  "config export": ["data-dir"],
  "policy test": ["config", "partial"],
  "policy replay": ["config", "data-dir", "last", "since", "until"],
};

/** Undefined for any other command, and for a request for help. */
export function parseFileCommand(args: string[]): FileCommand | undefined {
  const [name] = args;
  if ((name !== "config" && name !== "policy") || asksForHelp(args)) return undefined;

  const { values, positionals } = parseOptions(args.slice(1), OPTIONS);
  const [action, ...operands] = positionals;
  const title = `${name} ${action}`;
  const taken = OPTIONS_TAKEN[title];
  if (!taken)
    throw misuse(
      name === "config"
        ? "After config, write validate, diff, apply or export."
        : "After policy, write test or replay.",
    );
  refuseOtherOptions(title, values, taken);

  const { partial = false, "without-secrets": withoutSecrets = false } = values;
  const files = operands.map(resolvePath);
  const dataDir = values["data-dir"] ? resolvePath(values["data-dir"]) : defaultDataDir();
  if (action === "replay") {
    const { config, last, since, until } = values;
    if (!config || files.length > 0) throw misuse(`${title} takes --config FILE, and no other file.`);
    return { name: action, configPath: resolvePath(config), dataDir, range: { last, since, until } };
  }
  if (name === "policy") {
    if (!values.config || files.length === 0)
      throw misuse(`${title} takes --config FILE and at least one case file.`);
    return { name, configPath: resolvePath(values.config), files, partial };
  }

  const [file] = files;
  if (action === "export") {
    if (file) throw misuse(`${title} takes no file. It prints one: add > FILE.`);
    return { name, action, dataDir };
  }
  if (!file || files.length > 1) throw misuse(`${title} takes one file.`);
  return { name, action: action as ConfigFileCommand["action"], file, dataDir, withoutSecrets, partial };
}
