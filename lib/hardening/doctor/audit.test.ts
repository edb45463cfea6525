import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { newToken } from "@/lib/crypto/tokens";
import { claudeCodeHooks } from "@/lib/hooks/host-settings";
import { temporaryFolder } from "@/test/temporary-folder";
import { LOCKS, managedSettings } from "../managed";
import { hardenedSettings } from "../settings";
import { auditSettings } from "./audit";

const [USER, PROJECT, LOCAL] = [
  "home/.claude/settings.json",
  "app/.claude/settings.json",
  "app/.claude/settings.local.json",
];
const MANAGED = "etc/managed-settings.json";
const TOKEN_FILE = "home/.config/gatehouse/gate.example.token";

const url = "https://gate.example";
const profile = {
  agent: "laptop",
  granted: true,
  waitSeconds: 45,
  allowedDomains: ["registry.npmjs.org", "*.githubusercontent.com"],
  credentialFiles: ["~/.ssh", ".env"],
  protectedSettings: [".claude/settings.json"],
};
const hardened = hardenedSettings(profile, { url, docker: false, allow: [] });
const locked = {
  ...managedSettings(profile, { url, docker: false, allow: [], platform: "linux", locks: [...LOCKS] }),
  hooks: hardened.hooks,
};

/** A machine on which the installer has run for the user, but for these files. */
function machineWith(files: Record<string, unknown>) {
  const all = {
    [USER]: hardened,
    [TOKEN_FILE]: "a-token-that-someone-chose",
    "home/.config/gatehouse/hook.js": "",
    "app/README": "",
    ...files,
  };
  const texts = Object.entries(all).map(([path, value]) => [
    path,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const root = temporaryFolder(Object.fromEntries(texts));
  chmodSync(join(root, TOKEN_FILE), 0o600);
  return { home: join(root, "home"), project: join(root, "app"), managedDir: join(root, "etc") };
}

async function holesOn(machine, scope?) {
  const { findings } = await auditSettings(machine, scope);
  return findings
    .filter(({ level }) => level === "hole")
    .map(({ id, file }) => (file ? `${id} ${relative(join(machine.home, ".."), file)}` : id));
}

function withPreToolUse(change: object, group: object = {}, hooks = hardened.hooks) {
  const handler = { ...hooks.PreToolUse[0].hooks[0], ...change };
  return { [USER]: { ...hardened, hooks: { ...hooks, PreToolUse: [{ hooks: [handler], ...group }] } } };
}

const { command } = hardened.hooks.PreToolUse[0].hooks[0];
const overHttp = claudeCodeHooks({ form: "http", url, waitSeconds: 45, tokenVariable: "TOKEN" });
const loose = {
  enabled: false,
  failIfUnavailable: false,
  excludedCommands: ["bash *"],
  network: { allowedDomains: ["*"] },
};
const direct = { mcpServers: { crm: { command: "npx", args: ["crm-server"] } } };

test.each([
  ["what the installer writes", {}, []],
  ["no settings", { [USER]: {} }, ["hooks-missing", "sandbox-off"]],
  ["a broken file", { [LOCAL]: "{" }, [`unreadable-file ${LOCAL}`]],
  [
    "bypass mode",
    { [USER]: { ...hardened, permissions: { defaultMode: "bypassPermissions" } } },
    [`bypass-mode ${USER}`],
  ],
  [
    "bypass mode that is switched off",
    { [LOCAL]: { permissions: { defaultMode: "bypassPermissions" } } },
    [],
  ],
  [
    "a project that turns the sandbox off",
    { [PROJECT]: { sandbox: loose } },
    [`sandbox-off ${PROJECT}`, `deny-without-sandbox ${USER}`],
  ],
  [
    "local settings that turn it on again",
    { [PROJECT]: { sandbox: { enabled: false } }, [LOCAL]: { sandbox: { enabled: true } } },
    [],
  ],
  [
    "a sandbox that fails open",
    { [USER]: { ...hardened, sandbox: { enabled: true } } },
    [`sandbox-fails-open ${USER}`, `unsandboxed-retry ${USER}`],
  ],
  [
    "a retry that the user's settings forbid",
    { [PROJECT]: { sandbox: { allowUnsandboxedCommands: true } } },
    [],
  ],
  [
    "open sockets",
    { [LOCAL]: { sandbox: { network: { allowAllUnixSockets: true } } } },
    [`sandbox-weakened ${LOCAL}`],
  ],
  [
    "every host through WebFetch",
    { [LOCAL]: { permissions: { allow: ["WebFetch(domain:*)"] } } },
    [`broad-domain ${LOCAL}`],
  ],
  [
    "anything under the locks",
    { [MANAGED]: locked, [USER]: { sandbox: loose, disableAllHooks: true }, "app/.mcp.json": direct },
    [],
  ],
  [
    "a drop-in file",
    { [MANAGED]: locked, "etc/managed-settings.d/9.json": { disableAllHooks: true } },
    ["hooks-disabled etc/managed-settings.d/9.json"],
  ],
  ["hooks switched off", { [LOCAL]: { disableAllHooks: true } }, [`hooks-disabled ${LOCAL}`]],
  [
    "hooks that are locked out",
    { [MANAGED]: { allowManagedHooksOnly: true } },
    [`hooks-disabled ${MANAGED}`],
  ],
  ["a hook for one tool", withPreToolUse({}, { matcher: "Bash" }), [`hooks-missing ${USER}`]],
  ["a hook in the background", withPreToolUse({ async: true }), [`hook-fails-open ${USER}`]],
  [
    "a hook that always succeeds",
    withPreToolUse({ command: `${command} || true` }),
    [`hook-fails-open ${USER}`],
  ],
  [
    "a hook that is cut short",
    withPreToolUse({ onFailure: undefined, timeout: 5 }),
    [`hook-fails-open ${USER}`],
  ],
  ["an HTTP hook that blocks", withPreToolUse({}, {}, overHttp), []],
  [
    "an HTTP hook that does not",
    withPreToolUse({ onFailure: undefined }, {}, overHttp),
    [`hook-fails-open ${USER}`],
  ],
  [
    "a script that is gone",
    withPreToolUse({ command: command.replace(".config", ".npm") }),
    ["hook-broken home/.npm/gatehouse/hook.js"],
  ],
  [
    "servers beside the gate",
    {
      "app/.mcp.json": direct,
      "home/.claude.json": { mcpServers: { gatehouse: { url: "https://other.example/api/mcp" } } },
    },
    ["mcp-skips-gate app/.mcp.json", "mcp-skips-gate home/.claude.json"],
  ],
  [
    "the gate as a server",
    {
      "app/.mcp.json": {
        mcpServers: {
          a: { url: `${url}/api/mcp` },
          b: { command: "npx", args: ["gatehouse", "connect", url] },
        },
      },
    },
    [],
  ],
  ["a rejected server", { "app/.mcp.json": direct, [LOCAL]: { disabledMcpjsonServers: ["crm"] } }, []],
  [
    "a token in shared settings",
    { [PROJECT]: { env: { GATEHOUSE_TOKEN: "another-chosen-token" } } },
    [`token-committed ${PROJECT}`],
  ],
])("%s", async (_case, files, holes) => {
  expect(await holesOn(machineWith(files))).toEqual(holes);
});

test("broad exclusions and domains are told from narrow ones", async () => {
  const broad = {
    commands: [
      "*",
      "docker",
      "docker *",
      "git:*",
      "/usr/bin/python3 -m *",
      "docker run *",
      "docker compose *",
      "npm run *",
    ],
    domains: ["*", "*.com", "*.co.uk", "*.s3.amazonaws.com", "*.Workers.dev:443", "webhook.site"],
  };
  const excludedCommands = [
    ...broad.commands,
    "docker ps *",
    "docker compose up *",
    "git fetch *",
    "npm run e2e",
  ];
  const allowedDomains = [...broad.domains, "*.example.com", "ours.s3.amazonaws.com", "localhost"];
  const { findings } = await auditSettings(
    machineWith({ [LOCAL]: { sandbox: { excludedCommands, network: { allowedDomains } } } }),
  );
  const named = findings
    .filter(({ level }) => level === "hole")
    .map(({ problem }) => /"(.*?)"/.exec(problem)[1]);
  expect(named).toEqual([...broad.commands, ...broad.domains]);
});

test("tokens are found in whatever git tracks, and never printed", async () => {
  const issued = newToken("gha");
  const machine = machineWith({
    "app/a.sh": `T=${issued}`,
    "app/b.sh": "a-token-that-someone-chose",
    "app/untracked": issued,
  });
  execFileSync("git", ["init", "--quiet"], { cwd: machine.project });
  execFileSync("git", ["add", "a.sh", "b.sh", "README"], { cwd: machine.project });
  chmodSync(join(machine.home, "..", TOKEN_FILE), 0o644);
  expect(await holesOn(machine)).toEqual([
    `token-readable ${TOKEN_FILE}`,
    "token-committed app/a.sh",
    "token-committed app/b.sh",
  ]);
  expect(JSON.stringify(await auditSettings(machine))).not.toMatch(/gha_|someone-chose/);
});

test("one scope is audited by itself, whatever the machine has", async () => {
  expect(await holesOn(machineWith({}), "project")).toEqual(["hooks-missing", "sandbox-off"]);
  const machine = machineWith({ [PROJECT]: hardened, "home/.claude.json": direct });
  expect(await holesOn({ ...machine, home: join(machine.home, "nobody") }, "project")).toEqual([]);
});
