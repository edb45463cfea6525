import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** npm moves to the project's folder before it runs a script. This is where its user was. */
export const callerFolder = process.env.INIT_CWD ?? process.cwd();

/** @param {string} title */
export function step(title) {
  console.error(`\n▸ ${title}`);
}

/**
 * Runs a tool in the project's folder, and tells whether it succeeded.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function attempt(command, args, env = {}) {
  const PATH = [join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);
  // Tests aside, standard output is left to what the user asked for, such as the file name from `npm pack`.
  const output = process.env.npm_lifecycle_event === "test" ? process.stdout : process.stderr;
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: ["inherit", output, "inherit"],
    env: { ...process.env, PATH, NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  if (error) console.error(error.message);
  return status === 0;
}

/**
 * Like `attempt`, but a failure ends this process.
 * @type {(...args: Parameters<typeof attempt>) => void}
 */
export const run = (command, args, env) => {
  if (attempt(command, args, env)) return;
  console.error(`\nFailed: ${[command, ...args].join(" ")}`);
  process.exit(1);
};
