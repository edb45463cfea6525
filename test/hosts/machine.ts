import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { commandRule, installHook, SECRET, startLaptop } from "../hooks";
import { temporaryFolder } from "../temporary-folder";

export const SOURCE = `const token = "${SECRET}";\nconst retries = 2;\n`;

const rules = [
  commandRule("forbidden", { verdict: "deny" }),
  // Nobody is at the terminal of a program that runs unattended, so this comes to the inbox.
  commandRule("risky", { verdict: "hold", approvers: { terminal: true } }),
  commandRule("loud", { set: { command: "echo quiet" } }),
];

/** A gate, an empty home and a project, for running the real program that the variable `variable` names. */
export async function startMachine(variable: string, { waitSeconds = 30, grants = [] } = {}) {
  const program = process.env[variable];
  if (!program)
    throw new Error(`Set ${variable} to the path of the program to test. See docs/claude-code.md.`);

  const laptop = await startLaptop({ rules, waitSeconds, grants });
  const root = realpathSync(temporaryFolder({ "shop/config.js": SOURCE }));
  const [home, project] = [join(root, "home"), join(root, "shop")];
  mkdirSync(home);

  /** In a clean environment, with the model as its proxy for everything but loopback. */
  async function run(model, args: string[], variables: object = {}) {
    const proxies = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1" };
    const path = `${dirname(process.execPath)}:/usr/bin:/bin`;
    const env = { PATH: path, HOME: home, TMPDIR: temporaryFolder(), ...proxies, ...variables };
    const child = spawn(program, args, { cwd: project, env, stdio: ["ignore", "pipe", "pipe"] });
    onTestFinished(() => void child.kill());
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    expect(model.refused).toEqual([]);
    return stdout + stderr;
  }

  return {
    ...laptop,
    ...(await installHook(laptop.token)),
    home,
    project,
    run,
    read: (file: string) => readFileSync(join(project, file), "utf8"),

    writeAtHome(file: string, content: string | object) {
      mkdirSync(dirname(join(home, file)), { recursive: true });
      writeFileSync(join(home, file), typeof content === "string" ? content : JSON.stringify(content));
    },

    /** A step that asks for a call, which a person approves while the hook waits. */
    approving: (turn) => () => {
      void laptop.gate.pendingApproval().then(({ id }) => laptop.gate.decide(id, "approve"));
      return turn;
    },

    /** A step that stops the gate, and then asks for a call. */
    withGateStopped: (turn) => () => laptop.gate.stop().then(() => turn),
  };
}
