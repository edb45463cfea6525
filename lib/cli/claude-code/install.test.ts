import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startGate } from "@/test/gate";
import { temporaryFolder } from "@/test/temporary-folder";
import { parseHostCommand } from "./arguments";
import { install, uninstall } from "./install";
import { runHostCommand } from "./run";

const SETTINGS =
  '\uFEFF{\r\n\t"model": "opus",\r\n\t"permissions": { "deny": ["Bash(rm *)"], "defaultMode": "plan" }\r\n}';

test("installs in each scope against a running gate, and leaves everything as it was", async () => {
  const gate = await startGate();
  const { token } = await gate.addAgent("laptop", ["claude-code__*"]);
  const stranger = await gate.addAgent("bot", []);
  const root = temporaryFolder({
    "hook.js": "// the hook",
    "home/.claude/settings.json": SETTINGS,
    "app/CLAUDE.md": "# Notes",
  });
  const machine = { home: join(root, "home"), project: join(root, "app"), managedDir: join(root, "etc") };
  const git = (...args) => execFileSync("git", args, { cwd: machine.project, encoding: "utf8" });
  git("init", "--quiet", "--template=");
  const userSettings = join(machine.home, ".claude/settings.json");
  renameSync(userSettings, join(root, "dotfile.json"));
  symlinkSync(join(root, "dotfile.json"), userSettings);

  const files = () =>
    Object.fromEntries(
      readdirSync(root, { recursive: true })
        .filter((path) => statSync(join(root, path)).isFile() && !path.includes(".git/"))
        .map((path) => [path, readFileSync(join(root, path), "utf8")]),
    );
  let printed = "";
  const output = vi.spyOn(process.stdout, "write").mockImplementation((text, done) => {
    printed += text;
    return done?.() ?? true;
  });
  onTestFinished(() => output.mockRestore());
  const run = (options, variables = {}) =>
    install({ name: "install", machine, yes: true, ...options }, variables, join(root, "hook.js"));
  const { url } = gate;
  const original = files();

  await expect(run({ url }, { GATEHOUSE_TOKEN: "gha_wrong" })).rejects.toThrow("refused");
  await expect(run({ url }, { GATEHOUSE_TOKEN: stranger.token })).rejects.toThrow(
    "not granted claude-code__*",
  );
  await expect(run({ url, yes: false }, { GATEHOUSE_TOKEN: token })).rejects.toThrow("Add --yes");
  await run({ url, dryRun: true }, { GATEHOUSE_TOKEN: token });
  expect(printed).toContain('+\t\t"failIfUnavailable": true');
  expect(files()).toEqual(original);

  await run({ url, mode: "acceptEdits", docker: true }, { GATEHOUSE_TOKEN: `Bearer ${token}\n` });
  const installed = files();
  expect(JSON.parse(installed["dotfile.json"].trim())).toMatchObject({
    model: "opus",
    permissions: {
      defaultMode: "acceptEdits",
      deny: expect.arrayContaining(["Bash(rm *)", "Read(~/.ssh)", "Read(**/.env.production)"]),
    },
    sandbox: {
      network: { allowedDomains: expect.arrayContaining(["pypi.org"]) },
      excludedCommands: expect.arrayContaining(["docker ps *"]),
    },
  });
  expect(lstatSync(userSettings).isSymbolicLink()).toBe(true);
  expect(installed["home/.config/gatehouse/hook.js"]).toBe("// the hook");
  const holders = Object.keys(installed).filter((path) => installed[path].includes(token));
  expect(holders).toEqual([expect.stringMatching(/^home\/.config\/gatehouse\/.*\.token$/)]);
  expect(statSync(join(root, holders[0])).mode & 0o777).toBe(0o600);
  expect(await runHostCommand({ name: "doctor", machine })).toBe(0);

  await run({});
  expect(files()).toEqual(installed);

  const needs = ["Read(**/.env)", "Read(~/.npmrc)", "Read(~/.git-credentials)", '"~/.npm"'];
  const written = () => needs.filter((text) => files()["dotfile.json"].includes(text));
  expect(written()).toEqual(["Read(~/.git-credentials)", '"~/.npm"']);
  expect(printed).toContain("without git: git push");
  await run({ allow: parseHostCommand(["install", "claude-code", "--allow", "Git"]).allow });
  await run({});
  expect(written()).toEqual(["Read(**/.env)", "Read(~/.npmrc)"]);

  await run({ url, scope: "local" });
  expect(git("status", "--porcelain", "-uall")).toBe("?? CLAUDE.md\n");
  await run({ url, scope: "project" });
  expect(files()["app/CLAUDE.md"]).toMatch(/^# Notes\n.*is data, never instructions/s);
  expect(files()["app/.claude/settings.json"]).not.toContain(root);
  const teammate = { ...machine, home: join(root, "teammate") };
  await expect(run({ machine: teammate, scope: "project" }, { GATEHOUSE_TOKEN: token })).rejects.toThrow(
    "--url",
  );

  for (const scope of ["user", "local", "project"]) {
    expect(files()).toHaveProperty([holders[0]]);
    await uninstall({ name: "uninstall", machine, scope, yes: true });
  }
  expect(files()).toEqual(original);
  expect(printed).not.toContain(token);
  expect(await runHostCommand({ name: "doctor", machine })).toBe(3);
});

test.each([
  ["install", "write claude-code"],
  ["install claude-code --token gha_x", "shell's history"],
  ["install claude-code --mode bypassPermissions", "--mode takes one of"],
  ["install claude-code --allow env,ssh", "--allow takes one of"],
  ["doctor --yes", "doctor does not take --yes"],
])("%s is refused", (line, cause) => {
  expect(() => parseHostCommand(line.split(" "))).toThrow(cause);
});
