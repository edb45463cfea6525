import {
  asksForHelp,
  defaultDataDir,
  misuse,
  parseOptions,
  refuseOtherOptions,
  resolvePath,
} from "./arguments";

export interface BackupCommand {
  name: "backup" | "restore";
  dataDir: string;
  file: string;
  onlyCheck: boolean;
}

export type UpkeepCommand = BackupCommand | { name: "rotate-key"; dataDir: string };

const OPTIONS = { "data-dir": { type: "string" }, check: { type: "boolean" } } as const;

/** Undefined for any other command, and for a request for help. */
export function parseUpkeepCommand(args: string[]): UpkeepCommand | undefined {
  const [name] = args;
  if ((name !== "backup" && name !== "restore" && name !== "rotate-key") || asksForHelp(args))
    return undefined;

  const { values, positionals } = parseOptions(args.slice(1), OPTIONS);
  refuseOtherOptions(name, values, name === "restore" ? ["data-dir", "check"] : ["data-dir"]);
  const dataDir = values["data-dir"] ? resolvePath(values["data-dir"]) : defaultDataDir();
  const [file, ...more] = positionals;
  if (name === "rotate-key") {
    if (file) throw misuse("rotate-key takes no key on the command line. Set GATEHOUSE_NEW_SECRET.");
    return { name, dataDir };
  }
  if (!file || file === "-" || more.length > 0) throw misuse(`${name} takes the name of one file.`);
  return { name, dataDir, file: resolvePath(file), onlyCheck: values.check ?? false };
}
