import { HOST_NAMES, type HostName } from "../wire";

const USAGE = `Usage: hook.js ${HOST_NAMES.join("|")} --url URL --token-file FILE --deadline SECONDS`;
/** Past this, a timer fires at once. */
const LONGEST_DEADLINE_SECONDS = Math.floor(2 ** 31 / 1000);

export function readHost([name]: string[]): HostName {
  const host = HOST_NAMES.find((known) => known === name);
  if (!host) throw new Error(USAGE);
  return host;
}

export function readOptions(args: string[]): { url: URL; tokenFile: string; deadline: number } {
  const text = { type: "string" } as const;
  const options = { url: text, "token-file": text, deadline: text };
  const { values } = process.getBuiltinModule("node:util").parseArgs({ args: args.slice(1), options });
  const { url = "", "token-file": tokenFile } = values;
  const deadline = Number(values.deadline);

  if (!/^https?:\/\//i.test(url) || !URL.canParse(url) || !tokenFile || !(deadline > 0))
    throw new Error(USAGE);
  return { url: new URL(url), tokenFile, deadline: Math.min(deadline, LONGEST_DEADLINE_SECONDS) };
}
