import { isGatehouseError } from "./errors";

export interface Log {
  /** `message` must be Gatehouse's own words: never text from an agent, a source or a person. */
  info(message: string): void;
  /** Says what was being attempted. Of `cause`, only what cannot hold a payload is written. */
  error(attempt: string, cause: unknown): void;
}

interface Cause {
  name?: string;
  code?: string;
  message?: string;
  stack?: string[];
}

export const consoleLog: Log = {
  info: (message) => console.log(message),
  error(attempt, cause) {
    const { name, code, message, stack = [] } = describeCause(cause);
    const summary = [name, code, message].filter(Boolean).join(" ");
    console.error([`${attempt} failed: ${summary}`, ...stack.map((frame) => `    ${frame}`)].join("\n"));
  },
};

/** One JSON object a line, for a log collector. */
export const jsonLog: Log = {
  info: (message) => console.log(jsonLine("info", { message: message.trim() })),
  error: (attempt, cause) =>
    console.error(jsonLine("error", { message: `${attempt} failed`, error: describeCause(cause) })),
};

function jsonLine(level: string, fields: object): string {
  return JSON.stringify({ time: new Date().toISOString(), level, ...fields });
}

/** Libraries quote their input in messages, so a foreign error is reduced to its name, code and place. */
function describeCause(cause: unknown): Cause {
  if (isGatehouseError(cause)) return { code: cause.code, message: cause.message };
  if (!(cause instanceof Error)) return { message: "unknown cause" };
  if (cause.name === "DeliveryFailure") return { message: cause.message };

  const messageEnd = (cause.stack?.indexOf(cause.message) ?? -1) + cause.message.length;
  const frames = (cause.stack ?? "")
    .slice(messageEnd)
    .split("\n")
    .filter((line) => line.startsWith("    at "));
  const code = "code" in cause ? String(cause.code) : undefined;
  return { name: cause.name, code, stack: frames.slice(0, 3).map((frame) => frame.trim()) };
}
