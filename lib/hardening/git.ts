import { spawnSync } from "node:child_process";

/** What git printed, or nothing if it is not installed, found nothing, or `folder` is in no repository. */
export function askGit(folder: string, args: string[], input?: string): string | undefined {
  // A repository's own settings could name a program as its file monitor.
  const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
    cwd: folder,
    input,
    encoding: "utf8",
  });
  return status === 0 ? stdout.trim() : undefined;
}
