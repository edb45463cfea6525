import { spawnSync } from "node:child_process";

/** A shell that stays as the server's parent and passes no signal on, as `npx` may. */
export const wrapped = (...command: string[]) => ["sh", "-c", '"$@"; exit $?', "sh", ...command];

/** A zombie has ended: it only waits for a parent that a container may lack. */
export function isRunning(pid: number): boolean {
  const { stdout, error } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return /^[^Z]/.test(stdout.trim());
}
