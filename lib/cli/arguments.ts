import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";

export const SHORTEST_SECRET = 32;
export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 3000;

export const DEMO_HISTORY_DAYS = 30;

export interface StartCommand {
  name: "start";
  configPath: string | undefined;
  dataDir: string;
  port: number;
  host: string;
  /** Given with `--demo`. */
  demo?: { fresh: boolean; historyDays: number };
}

export interface ResetPasswordCommand {
  name: "reset-password";
  email: string;
  dataDir: string;
}

export type Command = StartCommand | ResetPasswordCommand | { name: "help" } | { name: "version" };

const OPTIONS = {
  config: { type: "string" },
  "data-dir": { type: "string" },
  port: { type: "string" },
  host: { type: "string" },
  demo: { type: "boolean" },
  fresh: { type: "boolean" },
  history: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

export function parseCommand(args: string[]): Command {
  const { values, positionals } = parseOptions(args, OPTIONS);
  const [name, ...operands] = positionals;
  if (values.help || name === "help") return { name: "help" };
  if (values.version) return { name: "version" };

  const blank = Object.entries(values).find(([, value]) => value === "");
  if (blank) throw misuse(`--${blank[0]} needs a value.`);
  const dataDir = values["data-dir"] ? resolvePath(values["data-dir"]) : defaultDataDir();

  if (name === "start") {
    if (operands.length > 0) throw misuse(`start takes only options, but was given "${operands[0]}".`);
    if (values.fresh && !values.demo) throw misuse("--fresh erases the demo, and needs --demo.");
    if (values.history && !values.demo) throw misuse("--history is the demo's, and needs --demo.");
    if (values.demo && values.config) throw misuse("--demo brings its own set-up, and takes no --config.");
    return {
      name,
      dataDir,
      demo: values.demo
        ? { fresh: values.fresh ?? false, historyDays: parseHistory(values.history) }
        : undefined,
      configPath: values.config && resolvePath(values.config),
      port: values.port ? parsePort(values.port) : DEFAULT_PORT,
      host: values.host?.replace(/^\[(.+)\]$/, "$1") ?? DEFAULT_HOST,
    };
  }
  if (name === "reset-password") {
    const [email] = operands;
    if (!email || operands.length > 1) throw misuse("reset-password takes one e-mail address.");
    const stray = Object.keys(values).find((option) => option !== "data-dir");
    if (stray)
      throw misuse(`reset-password does not take --${stray}. GATEHOUSE_URL sets the link's address.`);
    return { name, email, dataDir };
  }
  throw misuse(
    name
      ? `There is no command "${name}".`
      : "Name a command: start, connect, install, doctor, config, policy, audit, backup, restore, rotate-key or reset-password.",
  );
}

export function parseOptions<Options extends ParseArgsConfig["options"]>(args: string[], options: Options) {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    // Node names the fault first, then gives advice that does not apply here.
    const [fault] = (error as Error).message.split(/\.\s/);
    throw misuse(`${fault}.`);
  }
}

export function asksForHelp(args: string[]): boolean {
  return args.includes("--help") || args.includes("-h");
}

/** For commands that share one table of options. It also refuses a blank value. */
export function refuseOtherOptions(command: string, given: object, taken: string[]): void {
  for (const [option, value] of Object.entries(given)) {
    if (!taken.includes(option)) throw misuse(`${command} does not take --${option}.`);
    if (value === "") throw misuse(`--${option} needs a value.`);
  }
}

function parseHistory(text = String(DEMO_HISTORY_DAYS)): number {
  if (/^\d+$/.test(text) && Number(text) <= DEMO_HISTORY_DAYS) return Number(text);
  throw misuse(`--history takes a number of days from 0 to ${DEMO_HISTORY_DAYS}.`);
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw misuse(`--port must be a whole number from 0 to 65535, not "${text}".`);
}

/** Shells leave the tilde in `--data-dir=~/x` as it is. */
export function resolvePath(path: string): string {
  return path.startsWith("~/") ? join(homedir(), path.slice(2)) : resolve(path);
}

export function defaultDataDir(): string {
  const { XDG_DATA_HOME = "" } = process.env;
  return join(isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(homedir(), ".local", "share"), "gatehouse");
}

const SEE_HELP = "See gatehouse --help.";

export function misuse(fault: string): GatehouseError {
  return new GatehouseError("INVALID_REQUEST", `${fault} ${SEE_HELP}`);
}

export function isMisuse(error: unknown): boolean {
  return isGatehouseError(error) && error.message.endsWith(SEE_HELP);
}
