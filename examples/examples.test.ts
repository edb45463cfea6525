import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { loadConfig } from "@/lib/config/load";
import { startGate } from "@/test/gate";

it("runs every example against the gate that their configuration describes", async () => {
  const GATEHOUSE_TOKEN = "the-token-of-the-examples-0123456789";
  const gate = await startGate({
    config: await loadConfig(join(import.meta.dirname, "gatehouse.yaml"), { GATEHOUSE_TOKEN }),
  });
  await expect.poll(async () => (await gate.request("/api/health")).status).toBe(200);

  vi.stubEnv("GATEHOUSE_URL", gate.url)
    .stubEnv("GATEHOUSE_TOKEN", GATEHOUSE_TOKEN)
    .stubEnv("GATEHOUSE_SOURCE", "support");
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => {
    log.mockRestore();
    vi.unstubAllEnvs();
  });
  async function outputOf(example) {
    log.mockClear();
    await import(join(import.meta.dirname, `${example}.mjs`));
    return log.mock.calls.flat();
  }

  expect(await outputOf("first-tool")).toEqual(['{"id":"c-7","email":"a***@example.com","plan":"pro"}']);
  expect(await outputOf("gate-tools")).toEqual([
    expect.stringContaining("within 30 days"),
    "Refused: TOOL_NOT_GRANTED",
  ]);

  const edit = { arguments: { customer: "c-7", order: 2, amount: 350 } };
  log.mockImplementation((line) => {
    const approvalId = /\/approvals\/(\w+)$/.exec(line)?.[1];
    if (approvalId) void gate.decide(approvalId, "approve", edit);
  });
  expect(await outputOf("support-ticket")).toEqual([
    "Paid 20 to c-7 for order 1",
    expect.stringContaining(`Waiting for a person at ${gate.url}/approvals/`),
    "Paid 350 to c-7 for order 2",
    expect.stringMatching(/POLICY_DENIED: .*the finance team/),
    expect.stringMatching(/POLICY_DENIED: .*who opened the ticket/),
    "I have done what I could for your orders.",
  ]);

  expect(await outputOf("openai-agents")).toEqual([
    "Paid 30 to c-9 for order 4",
    "Your mouse has been refunded.",
  ]);
});
