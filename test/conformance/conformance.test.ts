import { expect, test } from "vitest";
import { startGate } from "../gate";
import { addUnheldSource } from "../mcp-scene";
import { addToken, runSuite } from "./suite";
import { startFixture } from "./upstream";

/** Every check that passes directly and not through the gate. docs/mcp-clients.md gives the reasons. */
const EXCEPTIONS = {
  legacy: {
    "completion-complete: completion-complete": "FAILURE",
    "resources-subscribe: resources-subscribe": "FAILURE",
    "resources-unsubscribe: resources-unsubscribe": "FAILURE",
    "tools-call-sampling: tools-call-sampling": "FAILURE",
    "server-session-lifecycle: server-session-delete-accepted": "SKIPPED",
    "server-session-lifecycle: server-session-terminated-returns-404": "SKIPPED",
    "server-sse-multiple-streams: server-sse-streams-functional": "INFO",
  },
  modern: {
    "completion-complete: completion-complete": "FAILURE",
  },
};

/** The fixture has neither the tasks extension nor resumable streams, and no revision requires them. */
const OPTIONAL = /^(tasks-|server-sse-polling)/;

// Some checks give the server half a second, which a busy machine can miss.
const options = { timeout: 180_000, retry: 2 };

test.each([
  ["2025-11-25", "legacy"],
  ["2026-07-28", "modern"],
])("a server conforms to %s as well through the gate as directly", options, async (revision, era) => {
  const gate = await startGate();
  await addUnheldSource(gate, "fixture", { url: await startFixture(era) }, { prefixed: false });
  const { token } = await gate.addAgent("suite", ["fixture__*"]);

  async function statusesAt(url: string) {
    const checks = Object.entries(await runSuite(url, revision));
    return Object.fromEntries(checks.filter(([name]) => !OPTIONAL.test(name)));
  }
  const directly = await statusesAt(await startFixture(era));
  const throughGate = await statusesAt(await addToken(`${gate.url}/api/mcp`, token));

  expect(Object.keys(directly).length).toBeGreaterThan(70);
  expect(Object.entries(directly).filter(([, status]) => !["SUCCESS", "INFO"].includes(status))).toEqual([]);
  expect(throughGate).toEqual({ ...directly, ...EXCEPTIONS[era] });
  expect(gate.logged).toEqual([]);
});
