import { expect, test } from "vitest";
import { DAY, HOUR } from "@/lib/core/clock";
import { CAPTURE_LIMITS, eraseOldCaptures } from "@/lib/records/captures";
import { dumpDatabase, startScene, textOf } from "@/test/scene";
import { tool } from "@/test/tools";

const EMAIL = "mina.cho@example.com";

test("a captured call keeps its raw values, encrypted, until it expires", async () => {
  const { gate, token, agent } = await startScene();
  const other = await gate.addAgent("other", ["app__*"]);
  await gate.call(token, "app__get");
  await gate.admin(`agents/${agent.id}/capture`, { hours: 1 });
  const call = await gate.call(token, "app__get", { m: EMAIL });
  await gate.call(other.token, "app__get");
  gate.clock.skip(2 * HOUR);
  await gate.call(token, "app__get");

  expect(textOf(call)).not.toContain(EMAIL);
  expect(await dumpDatabase(gate)).not.toContain(EMAIL);
  expect((await gate.admin("captures")).body.items).toMatchObject([{ id: call.id }]);
  expect((await gate.admin(`captures/${call.id}/opening`, {})).body).toMatchObject({
    arguments: { text: `{"m":"${EMAIL}"}`, cut: false },
    result: { text: expect.stringContaining(EMAIL) },
  });

  gate.clock.skip(CAPTURE_LIMITS.days * DAY);
  expect((await gate.admin(`captures/${call.id}/opening`, {})).status).toBe(404);
  await eraseOldCaptures(gate.context);
  expect(await gate.context.db.capture.count()).toBe(0);
});

test("nothing is shown unless the opening was recorded", async () => {
  const { gate, token, agent } = await startScene();
  const { db } = gate.context;
  await gate.admin(`agents/${agent.id}/capture`, { hours: 1 });
  const { id } = await gate.call(token, "app__get", { m: EMAIL });
  await gate.admin(`captures/${id}/opening`, {});
  expect(await db.record.findMany({ where: { kind: "capture.opened" } })).toMatchObject([
    { actorId: "admin-token", data: { callId: id } },
  ]);

  await db.$executeRaw`ALTER TABLE records ADD CHECK (kind <> 'capture.opened') NOT VALID`;
  const refused = await gate.admin(`captures/${id}/opening`, {});
  expect(refused.status).toBeGreaterThanOrEqual(500);
  expect(JSON.stringify(refused.body)).not.toContain(EMAIL);
});

test("captures are sampled, bounded in size and number, and hide the source's credentials", async () => {
  const secret = "the-credential-of-the-source-0123";
  const { gate, upstream } = await startScene([
    tool("get", "read", { run: () => `${secret} ${"x ".repeat(130_000)}` }),
  ]);
  const { db } = gate.context;
  await gate.addSource("keyed", {
    kind: "mcp",
    url: upstream.url,
    headers: { authorization: `Bearer ${secret}` },
  });
  const agent = await gate.addAgent("reader", ["keyed__*"]);

  await gate.admin(`agents/${agent.id}/capture`, { hours: 1, percent: 1e-12 });
  await gate.call(agent.token, "keyed__get");
  expect(await db.capture.count()).toBe(0);

  await db.$executeRaw`INSERT INTO captures
    SELECT 'call_0000' || n, ${agent.id}, '', '', '', now(), now() + interval '1 day' FROM generate_series(1, 1000) n`;
  await gate.admin(`agents/${agent.id}/capture`, { hours: 1 });
  const { id } = await gate.call(agent.token, "keyed__get");

  const { result } = (await gate.admin(`captures/${id}/opening`, {})).body;
  expect([result.text.length, result.cut]).toEqual([CAPTURE_LIMITS.characters, true]);
  expect(result.text.slice(0, 200)).not.toContain(secret);
  expect(await db.capture.count()).toBe(CAPTURE_LIMITS.perAgent);
});
