import { homedir } from "node:os";
import { ALLOWANCES, type Allowance } from "@/lib/hardening/allowances";
import { MANAGED_DIRS } from "@/lib/hardening/managed";
import { type Machine, SCOPES, type Scope } from "@/lib/hardening/places";
import { MODES, type Mode } from "@/lib/hardening/settings";
import { asksForHelp, misuse, parseOptions, refuseOtherOptions, resolvePath } from "../arguments";

export interface HostCommand {
  name: "install" | "uninstall" | "doctor";
  machine: Machine;
  scope?: Scope;
  url?: string;
  mode?: Mode;
  docker?: boolean;
  allow?: Allowance[];
  tokenFile?: string;
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const OPTIONS = {
  scope: { type: "string" },
  project: { type: "string" },
  "managed-dir": { type: "string" },
  url: { type: "string" },
  mode: { type: "string" },
  allow: { type: "string" },
  docker: { type: "boolean" },
  "no-docker": { type: "boolean" },
  "token-file": { type: "string" },
  yes: { type: "boolean", short: "y" },
  "dry-run": { type: "boolean" },
  json: { type: "boolean" },
} as const;

const OPTIONS_TAKEN = {
  install: [
    "scope",
    "project",
    "yes",
    "dry-run",
    "url",
    "mode",
    "allow",
    "docker",
    "no-docker",
    "token-file",
  ],
  uninstall: ["scope", "project", "yes", "dry-run"],
  doctor: ["scope", "project", "managed-dir", "json"],
};

/** Undefined for any other command, and for a request for help. */
export function parseHostCommand(args: string[]): HostCommand | undefined {
  const [name] = args;
  if ((name !== "install" && name !== "uninstall" && name !== "doctor") || asksForHelp(args))
    return undefined;
  if (args.some((arg) => /^--token(=|$)/.test(arg)))
    throw misuse(
      "A token on the command line is kept in the shell's history. Leave it out, and you are asked for it.",
    );

  const { values, positionals } = parseOptions(args.slice(1), OPTIONS);
  refuseOtherOptions(name, values, OPTIONS_TAKEN[name]);
  const host = positionals.join(" ");
  if (host !== "claude-code" && (name !== "doctor" || host))
    throw misuse(`After ${name}, write claude-code.`);

  const { CLAUDE_CONFIG_DIR } = process.env;
  const managedDir = MANAGED_DIRS[process.platform === "darwin" ? "darwin" : "linux"];
  return {
    name,
    machine: {
      home: homedir(),
      project: resolvePath(values.project ?? "."),
      managedDir: resolvePath(values["managed-dir"] ?? managedDir),
      configDir: CLAUDE_CONFIG_DIR ? resolvePath(CLAUDE_CONFIG_DIR) : undefined,
    },
    scope: oneOf("scope", SCOPES, values.scope),
    url: values.url,
    mode: oneOf("mode", MODES, values.mode),
    allow: values.allow === undefined ? undefined : allowancesIn(values.allow),
    docker: values["no-docker"] ? false : values.docker,
    tokenFile: values["token-file"],
    yes: values.yes,
    dryRun: values["dry-run"],
    json: values.json,
  };
}

function allowancesIn(list: string): Allowance[] {
  const named = list.split(",").map((word) => oneOf("allow", [...ALLOWANCES, "none"], word.trim()));
  return ALLOWANCES.filter((allowance) => named.includes(allowance));
}

function oneOf<Word extends string>(option: string, words: readonly Word[], given: string | undefined) {
  const word = words.find((known) => known.toLowerCase() === given?.toLowerCase());
  if (given !== undefined && !word) throw misuse(`--${option} takes one of ${words.join(", ")}.`);
  return word;
}
