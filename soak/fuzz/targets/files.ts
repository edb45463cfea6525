import assert from "node:assert";
import { type FileHandle, mkdtemp, open, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { stringify as toYaml } from "yaml";
import { ArchiveReader, ArchiveWriter } from "@/lib/backup/archive";
import { loadConfig } from "@/lib/config/load";
import { merge, NO_EDITS } from "@/lib/hardening/merge";
import { SettingsText } from "@/lib/hardening/settings-text";
import { asJson, type Target, words } from "../target";

async function withFile(use: (path: string, file: FileHandle) => Promise<unknown>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "gatehouse-fuzz-"));
  const path = join(folder, "input");
  const file = await open(path, "w+");
  try {
    await use(path, file);
  } finally {
    await file.close();
    await rm(folder, { recursive: true });
  }
}

const CONFIG = {
  sources: {
    chat: {
      kind: "mcp",
      zone: "external",
      url: "https://example.com/mcp",
      tools: { post: { effect: "write" } },
    },
    local: { kind: "mcp", zone: "internal", command: ["server", "a"], env: { A: "b" } },
  },
  providers: { main: { api: "openai", url: "https://example.com/v1", key: "a-key", headers: { a: "b" } } },
  teams: { support: { tools: ["chat__*"] } },
  agents: { bot: { team: "support", tools: ["chat__post"], models: ["main/*"], wait: "2m" } },
  rules: [{ name: "few", tools: ["chat__*"], when: "args.a > 1", budget: { limit: 5, per: "24h" } }],
  quotable: { sections: ["Returns"], contacts: ["help@example.com"] },
  limits: { callSeconds: 9 },
};

const configuration: Target = {
  name: "configuration",
  samples: [toYaml(CONFIG), ...asJson(CONFIG)],
  tokens: [...words("&a *a <<: !!binary !!set ? : | > [ ] { } # --- ${ ~ .inf * ( ) ! && args"), "- ", "a: "],
  read: (text) => withFile((path) => writeFile(path, text).then(() => loadConfig(path, {}))),
};

const MASTER_KEY = "a master key for backups";
const CONTENTS = "rows ".repeat(50);

let backup = "";
await withFile(async (path, file) => {
  await new ArchiveWriter(file, MASTER_KEY).writeSection([Buffer.from(CONTENTS)]);
  backup = await readFile(path, "latin1");
});

const backups: Target = {
  name: "backup",
  samples: [backup],
  tokens: ["\0\0\0\0", "\0\0\0\x01", "\xff\xff\xff\xff", "\0\x20\0\0", "gatehouse-backup/1\n"],
  read: (bytes) =>
    withFile(async (path, file) => {
      await writeFile(path, bytes, "latin1");
      const reader = await ArchiveReader.open(file, MASTER_KEY);
      assert.equal(String(await buffer(reader.readSection())), CONTENTS);
      await reader.expectEnd();
    }),
};

const WANTED = { sandbox: { enabled: true, hosts: ["a.example"] }, hooks: { Pre: [{ run: "ours" }] } };
const THEIRS = {
  model: "a",
  sandbox: { enabled: false, hosts: ["b.example"] },
  hooks: { Pre: [{ run: "a" }] },
};

const settings: Target = {
  name: "settings",
  samples: [...asJson(THEIRS), JSON.stringify(THEIRS, null, 2)],
  tokens: words('{ } [ ] , : // /* {"a": "hooks": "sandbox":{}, null 1e999'),
  read(text) {
    const file = new SettingsText("settings.json", text);
    const edits = merge(file, WANTED, NO_EDITS);
    const merged = file.text;
    assert.equal(JSON.parse(merged.trim()).sandbox.enabled, true);
    merge(file, WANTED, edits);
    assert.equal(file.text, merged);
  },
};

export const fileTargets = [configuration, backups, settings];
