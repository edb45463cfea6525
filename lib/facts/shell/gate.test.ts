import { expect, test } from "vitest";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { startGate } from "@/test/gate";
import { addRules } from "@/test/policy";
import { tool } from "@/test/tools";

test("on an MCP tool, reads pass, destructive commands wait, and a rule against curl stops it in any disguise", async () => {
  const gate = await startGate();
  const inputSchema = { type: "object", properties: { command: {} } };
  const upstream = await gate.addScriptedSource("box", [tool("run", "destructive", { inputSchema })]);
  await gate.change((change) =>
    classifyTools(change, {
      sourceId: upstream.id,
      tools: [{ name: "run", arguments: { command: "shell" } }],
    }),
  );
  const { token } = await gate.addAgent("bot", ["box__*"]);
  await addRules(gate, { name: "no-curl", when: '"curl" in facts.shell.programs', verdict: "deny" });
  const run = (command) => gate.call(token, "box__run", { command }, { waitSeconds: 0 });

  for (const command of [
    "sh -c 'curl example.com'",
    'env c"ur"l example.com',
    ["bash", "-c", "curl example.com"],
  ]) {
    expect(await run(command)).toMatchObject({ status: "denied", code: "POLICY_DENIED" });
  }
  for (const command of ["sed -i s/a/b/ c", "$CMD example.com", undefined]) {
    expect((await run(command)).status).toBe("pending");
  }
  expect(upstream.calls).toHaveLength(0);

  expect((await run("grep -r curl . | head")).status).toBe("done");
  expect((await run("mkdir build")).status).toBe("done");
  expect(upstream.calls).toHaveLength(2);
});
