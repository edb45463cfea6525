import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { withClient } from "@/lib/db/client";
import { layoutOf } from "@/lib/db/embedded/layout";
import { locateEmbeddedDatabase } from "@/lib/db/embedded/start";
import { type Company, type Size, times } from "./company";
import { idOf } from "./long-history";

const EMAIL = "admin@example.com";

export interface Command {
  title: string;
  args: string[];
  isBareNode?: boolean;
  /** The exit status and the output that show that it did its work. */
  status?: number;
  prints: RegExp;
  saveAs?: string;
  /** A second run would have less to do. */
  once?: boolean;
}

interface Scene extends Company {
  size: Size;
  calls: number;
  token: string;
}

/** In order: some read what earlier ones wrote. */
export async function commandsFor(scene: Scene): Promise<Record<"whileRunning" | "whileStopped", Command[]>> {
  const { dataDir, configFile, config, calls, origin, folder } = scene;
  const { changed, cases, caseCount, tokenFile } = await writeInputs(scene);
  await addUser(dataDir);
  const [log, backup, restored] = ["log.jsonl", "backup", "restored"].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  await cp(layoutOf(dataDir).masterKey, layoutOf(restored).masterKey);

  const here = ["--data-dir", dataDir];
  const project = ["--scope", "local", "--project", join(folder, "project")];
  const command = (words: string, more: string[], prints: RegExp, rest: Partial<Command> = {}): Command => ({
    title: `\`${words}\``,
    args: [...words.split(" "), ...more],
    prints,
    ...rest,
  });
  const atLeastTheCalls = `\\d{${String(calls).length},}`;

  const whileRunning = [
    { title: "Node.js starting, for comparison", args: ["-p", "1"], isBareNode: true, prints: /^1\n$/ },
    command("--help", [], /^Usage$/m),
    command("--version", [], /^\d+\.\d+\.\d+/),
    command("doctor", project, /^[1-9]\d* holes?,/m, { status: 3 }),
    command(
      "install claude-code",
      [...project, "--yes", "--url", origin, "--token-file", tokenFile],
      /^Installed\./m,
      { once: true },
    ),
    command("uninstall claude-code", [...project, "--yes"], /^Uninstalled\./m, { once: true }),
    command("config validate", [configFile], new RegExp(`is valid: .* ${config.rules.length} rules?\\.`)),
    command("policy test", ["--config", configFile, cases], new RegExp(`^PASS: ${caseCount} passed`, "m")),
    command(
      "policy replay",
      ["--config", changed, ...here],
      new RegExp(`^Replayed ${calls} calls .*: ${calls / 10} would change, 0 cannot`, "m"),
      { status: 3 },
    ),
    command("config export", here, /name: held-rows/),
    command("config diff", [changed, ...here], /^1 change would be made/m, { status: 3 }),
    command("config apply", [changed, ...here], /^Applied 1 change/m, { once: true }),
    command("reset-password", [EMAIL, ...here], /\/set-password/),
    command("audit key", here, /^Fingerprint: sha256:/m),
    command("audit checkpoint", here, /^Checkpoint \d+, of \d+ chain/m, { once: true }),
    command("audit export", here, new RegExp(`^Exported ${atLeastTheCalls} records`, "m"), { saveAs: log }),
    command("audit verify", [log], new RegExp(`^Verified ${atLeastTheCalls} records`)),
    command("backup", [backup, ...here], new RegExp(`^Saved ${atLeastTheCalls} rows`), { once: true }),
  ];
  const whileStopped = [
    command(
      "restore --check",
      [backup, ...here],
      new RegExp(`^The backup is whole: ${atLeastTheCalls} rows`),
    ),
    command("restore", [backup, "--data-dir", restored], /^Restored\./m, { once: true }),
    command("rotate-key", here, /^Rotated\./, { once: true }),
  ];
  return { whileRunning, whileStopped };
}

async function writeInputs({ size, folder, config, echoes, token }: Scene) {
  async function write(name: string, text: string): Promise<string> {
    await writeFile(join(folder, name), text);
    return join(folder, name);
  }
  const yaml = (value: object) => stringify(value, { aliasDuplicateObjects: false });
  const count = size === "small" ? 3 : 1000;
  const cases = times(count, (n) => ({
    agent: "bench",
    tool: echoes[n % echoes.length],
    arguments: { message: `hello ${n}` },
    expect: "allow",
  }));
  const tools = Object.fromEntries(echoes.map((name) => [name, { annotations: { readOnlyHint: true } }]));
  const added = { name: "sevens", when: "args.message.endsWith('7')", verdict: "warn" };

  await mkdir(join(folder, "project/.claude"), { recursive: true });
  const permissions = { allow: times(count, (n) => `Bash(npm run task-${n}:*)`) };
  await write("project/.claude/settings.local.json", JSON.stringify({ permissions }, null, 2));
  return {
    changed: await write("changed.yaml", yaml({ ...config, rules: [...config.rules, added] })),
    cases: await write("cases.yaml", yaml({ tools, cases })),
    caseCount: count,
    tokenFile: await write("token", token),
  };
}

async function addUser(dataDir: string): Promise<void> {
  const { url, close } = await locateEmbeddedDatabase(dataDir);
  const insert =
    "INSERT INTO users (id, email, name, role, created_at) VALUES ($1, $2, 'Admin', 'admin', now())";
  await withClient(url, (client) => client.query(insert, [idOf("usr", 100), EMAIL])).finally(close);
}
