import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "@/lib/core/package-root";

export interface CommandOptions {
  /** What stands for `gatehouse`. By default, this checkout's build. */
  program?: string[];
  /** Added to a bare environment, so that the developer's own DATABASE_URL is never used. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  uid?: number;
}

const ENTRY = join(packageRoot(), "bin", "gatehouse.mjs");
const BUILT_PRODUCT = [process.execPath, ENTRY];

/** The same build, for a server that lives for seconds: optimising its code would cost more than it saves. */
export const QUICK_PRODUCT = [
  process.execPath,
  "--no-opt",
  "--liftoff-only",
  `--require=${join(packageRoot(), "e2e", "support", "cheap-scrypt.cjs")}`,
  ENTRY,
];

/** One run of the `gatehouse` command, as a real child process. */
export class Command {
  /** Standard output and standard error so far. */
  output = "";
  /** Resolves to the exit status, which is null after a fatal signal. */
  readonly ended: Promise<number | null>;
  readonly #child: ChildProcess;

  constructor(args: string[], { program = BUILT_PRODUCT, env, cwd, uid }: CommandOptions = {}) {
    const [file, ...leading] = program;
    const { PATH, HOME, TMPDIR, NODE_COMPILE_CACHE } = process.env;
    this.#child = spawn(file, [...leading, ...args], {
      env: { PATH, HOME, TMPDIR, NODE_COMPILE_CACHE, ...env },
      cwd,
      uid,
      gid: uid,
    });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        this.output += text;
      });
    }
    this.ended = new Promise((resolve, reject) => this.#child.on("close", resolve).on("error", reject));

    const killOrphan = () => this.#child.kill("SIGKILL");
    process.on("exit", killOrphan);
    this.#child.on("exit", () => process.off("exit", killOrphan));
  }

  get pid(): number {
    return this.#child.pid;
  }

  /** Resolves to the pattern's first group once it is printed. Rejects if the command ends first. */
  printed(pattern: RegExp): Promise<string> {
    return new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(this.output);
        if (match) resolve(match[1] ?? match[0]);
      };
      this.#child.stdout.on("data", look);
      this.#child.stderr.on("data", look);
      look();
      this.ended.then(() => reject(new Error(`Gatehouse never printed ${pattern}:\n${this.output}`)), reject);
    });
  }

  signal(name: NodeJS.Signals): Promise<number | null> {
    this.#child.kill(name);
    return this.ended;
  }
}

export async function runGatehouse(args: string[], options?: CommandOptions) {
  const command = new Command(args, options);
  return { status: await command.ended, output: command.output };
}
