import { expect, test } from "vitest";
import { MINUTE } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { eventually, startScene, textOf } from "@/test/scene";
import { latch, tool } from "@/test/tools";
import { eraseWhatIsDue } from "./sweep";

const withKey = (key, waitSeconds?) => ({ headers: { "idempotency-key": key }, waitSeconds });

test("parallel requests with one key, on two processes, are one call", async () => {
  const slow = latch();
  const { gate, upstream, token } = await startScene([tool("put", "write", { run: slow.run })]);
  const replica = await startGate({ databaseUrl: gate.databaseUrl });

  const requests = [gate, replica, gate, replica].map((each) =>
    each.call(token, "app__put", {}, withKey("k")),
  );
  await eventually(() => expect(upstream.calls).toHaveLength(1));
  slow.open();

  const [first, ...others] = await Promise.all(requests);
  expect(textOf(first)).toBe("released");
  expect(others).toEqual([first, first, first]);
  expect(upstream.calls).toHaveLength(1);
});

test("a key outlives its result, and never runs the call again", async () => {
  const { gate, upstream, token } = await startScene();
  const { id } = await gate.call(token, "app__put", {}, withKey("k"));
  gate.clock.advance(11 * MINUTE);
  await eraseWhatIsDue(gate.context);

  expect(await gate.call(token, "app__put", {}, withKey("k"))).toEqual({
    id,
    status: "done",
    message: expect.any(String),
  });
  expect(upstream.calls).toHaveLength(1);
});

test("a key keeps a held call from being asked about again after delivery", async () => {
  const { gate, upstream, token } = await startScene();
  const held = await gate.call(token, "app__drop", {}, withKey("k", 0));
  await gate.decide(held.approvalId, "approve");

  const delivered = await gate.call(token, "app__drop", {}, withKey("k"));

  expect(delivered).toMatchObject({ id: held.id, status: "done" });
  expect(await gate.call(token, "app__drop", {}, withKey("k"))).toEqual(delivered);
  expect(upstream.calls).toHaveLength(1);
});

test("a key belongs to one call of one run", async () => {
  const { gate, upstream, token } = await startScene();
  const other = await gate.addAgent("other", ["app__*"]);
  await gate.call(token, "app__put", { m: 1 }, withKey("k"));

  expect((await gate.call(token, "app__put", { m: 2 }, withKey("k"))).error.code).toBe(
    "IDEMPOTENCY_KEY_REUSED",
  );
  expect((await gate.call(other.token, "app__put", { m: 1 }, withKey("k"))).status).toBe("done");
  expect(upstream.calls).toHaveLength(2);
});
