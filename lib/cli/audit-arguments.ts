import {
  asksForHelp,
  defaultDataDir,
  misuse,
  parseOptions,
  refuseOtherOptions,
  resolvePath,
} from "./arguments";

export interface VerifyCommand {
  action: "verify";
  file: string;
  checkpointFile?: string;
  key?: string;
}

export interface LogCommand {
  action: "checkpoint" | "export" | "key";
  dataDir: string;
}

export type AuditCommand = VerifyCommand | LogCommand;

const OPTIONS = {
  "data-dir": { type: "string" },
  checkpoint: { type: "string" },
  key: { type: "string" },
} as const;

/** Undefined for any other command, and for a request for help. */
export function parseAuditCommand(args: string[]): AuditCommand | undefined {
  if (args[0] !== "audit" || asksForHelp(args)) return undefined;

  const { values, positionals } = parseOptions(args.slice(1), OPTIONS);
  const [action, file, ...more] = positionals;
  if (action !== "checkpoint" && action !== "export" && action !== "key" && action !== "verify")
    throw misuse("After audit, write checkpoint, export, key or verify.");
  const taken = action === "verify" ? ["checkpoint", "key"] : ["data-dir"];
  refuseOtherOptions(`audit ${action}`, values, taken);

  if (action !== "verify") {
    if (file) throw misuse(`audit ${action} takes no file. It prints one: add > FILE.`);
    return { action, dataDir: values["data-dir"] ? resolvePath(values["data-dir"]) : defaultDataDir() };
  }
  if (!file || more.length > 0) throw misuse("audit verify takes one file.");
  const key = values.key?.trim().toLowerCase();
  if (key !== undefined && !/^(ed25519|sha256):[0-9a-f]{64}$/.test(key))
    throw misuse(
      "--key takes the public key (ed25519:…) or its fingerprint (sha256:…), as audit key prints them.",
    );
  return {
    action,
    file: resolvePath(file),
    checkpointFile: values.checkpoint && resolvePath(values.checkpoint),
    key,
  };
}
