import { isGatehouseError } from "./errors";

export interface Log {
  /** `message` must be Gatehouse's own words: never text from an agent, a source or a person. */
  info(message: string): void;
  /** Says what was being attempted. Of `cause`, only what cannot hold a payload is written. */
  error(attempt: string, cause: unknown): void;
}

export const consoleLog: Log = {
  info: (message) => console.log(message),
  error: (attempt, cause) => console.error(`${attempt} failed: ${describeCause(cause)}`),
};

/** Libraries quote their input in messages, so a foreign error is reduced to its name, code and place. */
function describeCause(cause: unknown): string {
  if (isGatehouseError(cause)) return `${cause.code} ${cause.message}`;
  if (!(cause instanceof Error)) return "unknown cause";

  const code = "code" in cause ? ` ${String(cause.code)}` : "";
  const messageEnd = (cause.stack?.indexOf(cause.message) ?? -1) + cause.message.length;
  const frames = (cause.stack ?? "")
    .slice(messageEnd)
    .split("\n")
    .filter((line) => line.startsWith("    at "));
  return [`${cause.name}${code}`, ...frames.slice(0, 3)].join("\n");
}
