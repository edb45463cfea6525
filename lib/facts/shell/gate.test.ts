import { expect, test } from "vitest";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { startGate } from "@/test/gate";
import { addRules } from "@/test/policy";
import { tool } from "@/test/tools";

async function startBox(...rules) {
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
  await addRules(
    gate,
    { name: "no-curl", when: '"curl" in facts.shell.programs', verdict: "deny" },
    ...rules,
  );
  const run = (command) => gate.call(token, "box__run", { command }, { waitSeconds: 0 });
  return { run, upstream };
}

test("on an MCP tool, reads pass, destructive commands wait, and a rule against curl stops it in any disguise", async () => {
  const { run, upstream } = await startBox();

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

test("opaque code passes no list of allowed programs, and hides no banned program that it mentions", async () => {
  const { run, upstream } = await startBox({
    name: "tools",
    when: 'facts.shell.programs.all(program, program in ["npm", "which"])',
    verdict: "allow",
  });

  for (const command of ["$CMD -rf a", "/bin/r? a", "npm test; $CMD"]) {
    expect((await run(command)).status, command).toBe("pending");
  }
  for (const command of ["$(which curl) a", "{curl,a}", `curl a #${"x".repeat(100_000)}`]) {
    expect((await run(command)).status, command.slice(0, 20)).toBe("denied");
  }
  expect((await run("npm test")).status).toBe("done");
  expect(upstream.calls).toHaveLength(1);
});
