import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import type { Readable, Writable } from "node:stream";
import { systemCodeOf, toError, unavailable } from "../../faults";
import { type McpSettings, programName } from "../settings";

/** All that a child inherits from Gatehouse's environment: the least that programs need to start. */
export const INHERITED_VARIABLES = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TMPDIR", "USER"];

/**
 * Waits until its input closes, which happens however Gatehouse ends, then ends the tree of process $1: its
 * group, and the groups of descendants that left it. Descriptor 3 keeps the child's input open until the tree
 * has been noted. The child then has half a second to leave, and two more after SIGTERM.
 */
const WATCHDOG = `
read -r _
groups="$1 $(ps -A -o pid= -o ppid= -o pgid= | awk -v root="$1" '
  { parent[$1] = $2; group[$1] = $3 }
  END {
    for (pid in group)
      for (up = pid; up > 1 && !seen[pid, up]++; up = parent[up])
        if (group[up] == root && group[pid] > 1) found[group[pid]] = 1
    for (id in found) if (id != root) print id
  }')"
exec 3>&-
signal() {
  left=
  for group in $groups; do kill -s "$1" -- "-$group" && left="$left $group"; done
  groups=$left
  [ -n "$groups" ]
}
linger() {
  turns=$1
  while signal 0 && [ $((turns -= 1)) -ge 0 ]; do sleep 0.02; done
}
linger 25; signal TERM; linger 100; signal KILL; linger 25
`;

export interface Child {
  process: ChildProcessByStdio<Writable, Readable, null>;
  /** Resolves when the child and all that it started have ended. */
  endTree(): Promise<void>;
}

/** Starts a source's program so that it cannot outlive Gatehouse. Rejects with a `SourceError`. */
export async function startChild({ command = [], env, cwd }: McpSettings): Promise<Child> {
  const [program = "", ...args] = command;
  if (cwd !== undefined && !(await stat(cwd).catch(() => undefined))?.isDirectory()) {
    throw toError(unavailable("The source's working directory (cwd) does not exist."));
  }

  let child: Child["process"] | undefined;
  try {
    child = spawn(/* turbopackIgnore: true */ program, args, {
      cwd,
      env: { ...inheritedEnvironment(), ...env },
      // A group of its own lets one signal reach the whole tree. Its stderr may hold payloads: it is discarded.
      detached: true,
      stdio: ["pipe", "pipe", "ignore"],
    });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    // A write to a child that has gone fails. Its exit tells why.
    child.stdin.on("error", () => {});
    return { process: child, endTree: watch(child, child.pid) };
  } catch (error) {
    if (child?.pid) killGroup(child.pid);
    throw toError(unavailable(explainStartFailure(program, systemCodeOf(error))));
  }
}

function watch(child: Child["process"], pid: number): Child["endTree"] {
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "gatehouse-watchdog", String(pid)], {
    env: { ...inheritedEnvironment(), PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore", child.stdin],
  });
  const childExited = new Promise((resolve) => child.once("exit", resolve));
  const watchdogGone = new Promise<void>((resolve) => {
    const unwatched = () => {
      killGroup(pid);
      resolve();
    };
    // A child never runs unwatched: if the watchdog cannot start, or is killed, the child goes too.
    watchdog.once("error", unwatched).once("exit", (_code, signal) => (signal ? unwatched() : resolve()));
  });

  return async () => {
    // The watchdog's copy is the last to close, so the child sees the end of its input only then.
    child.stdin.destroy();
    watchdog.stdin?.destroy();
    await Promise.all([watchdogGone, childExited]);
  };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

function inheritedEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.includes(name));
  return Object.fromEntries(inherited) as NodeJS.ProcessEnv;
}

function explainStartFailure(program: string, code: string): string {
  const name = programName(program);
  if (code === "EACCES") return `Permission denied: ${name} is not executable.`;
  if (code !== "ENOENT") return `The source's program could not be started (${code}).`;
  return /\s/.test(program)
    ? "Command not found. Give the program and each of its arguments as separate items."
    : `Command not found: ${name}. Install it, or give its full path.`;
}
