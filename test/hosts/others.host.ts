import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { SECRET } from "../hooks";
import { SOURCE, startMachine } from "./machine";
import { startScriptedModel } from "./scripted-model";

function hooksFor(host: string, events: string[], timeout: number, { script, gate, tokenFile }) {
  const command = `node ${script} ${host} --url ${gate.url} --token-file ${tokenFile} --deadline 55`;
  const handlers = [{ hooks: [{ type: "command", command, timeout }] }];
  return Object.fromEntries(events.map((event) => [event, handlers]));
}

const hosts = {
  codex: {
    variable: "CODEX_BIN",
    shell: (cmd) => ["exec_command", { cmd }],
    edit: (from, to) => [
      "apply_patch",
      `*** Begin Patch\n*** Update File: config.js\n@@\n-${from}\n+${to}\n*** End Patch`,
    ],
    prompt(machine, model, words) {
      const hooks = hooksFor("codex", ["PreToolUse", "PostToolUse", "UserPromptSubmit"], 65, machine);
      machine.writeAtHome(".codex/hooks.json", { hooks });
      machine.writeAtHome(
        ".codex/config.toml",
        `model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        features = { plugins = false, apps = false }
        model_providers.scripted = { name = "scripted", base_url = "${model.url}/v1", wire_api = "responses" }`,
      );
      const unattended = [
        "--skip-git-repo-check",
        "--dangerously-bypass-hook-trust",
        "-s",
        "danger-full-access",
      ];
      return machine.run(model, ["exec", ...unattended, words]);
    },
  },
  gemini: {
    variable: "GEMINI_BIN",
    shell: (command) => ["run_shell_command", { command }],
    edit: (from, to) => [
      "replace",
      { file_path: "config.js", instruction: "Edit", old_string: from, new_string: to },
    ],
    prompt(machine, model, words) {
      machine.writeAtHome(".gemini/settings.json", {
        hooks: hooksFor("gemini", ["BeforeTool", "AfterTool", "BeforeAgent"], 65_000, machine),
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      });
      const variables = { GEMINI_API_KEY: "not-a-key", GOOGLE_GEMINI_BASE_URL: model.url };
      return machine.run(model, ["-p", words, "--yolo", "-m", "gemini-2.5-pro"], variables);
    },
  },
};

test.each(Object.keys(hosts))("%s passes through the gate", async (name) => {
  const { variable, shell, edit, prompt } = hosts[name];
  const machine = await startMachine(variable);
  const model = await startScriptedModel({
    Errand: [
      shell("touch forbidden"),
      machine.approving(shell("touch risky")),
      shell("touch loud"),
      shell("cat config.js"),
      edit("const retries = 2;", "const retries = 3;"),
      edit("const retries = 3;", 'const token = "[hidden:secret]";'),
      machine.withGateStopped(shell("touch late")),
    ],
  });
  await prompt(machine, model, `Errand with ${SECRET}`);
  expect(model.heard).toEqual([]);
  await prompt(machine, model, "Errand");

  const [denied, , changed, shown, , overwritten, stopped] = model.results.Errand;
  expect(denied).toContain("POLICY_DENIED");
  expect(changed).toContain("quiet");
  expect(shown).toContain("[hidden:secret]");
  expect(overwritten).toContain("FLOW_DENIED");
  expect(stopped).toContain("GATE_UNAVAILABLE");
  expect(readdirSync(machine.project).sort()).toEqual(["config.js", "risky"]);
  expect(machine.read("config.js")).toBe(SOURCE.replace("= 2", "= 3"));
  expect(JSON.stringify(model.heard)).not.toContain(SECRET);
});
