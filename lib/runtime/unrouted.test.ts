import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { startGate } from "@/test/gate";
import { eventually, startScene } from "@/test/scene";
import { answerUnrouted } from "./unrouted";

test("every route file under app/api is let through", () => {
  const files = readdirSync(join(import.meta.dirname, "../../app/api"), {
    recursive: true,
    encoding: "utf8",
  });
  const paths = files.filter((file) => file.endsWith("route.ts")).map((file) => `/api/${dirname(file)}`);
  const isRefused = (path) => ["GET", "POST", "DELETE"].every((method) => answerUnrouted({}, method, path));

  expect(paths).toContain("/api/mcp");
  expect(paths.filter(isRefused)).toEqual([]);
});

test.each([
  ["GET", "/api/nothing", 404, "NOT_FOUND", null],
  ["POST", "/api/v1/call", 404, "NOT_FOUND", null],
  ["GET", "/api/v1/calls/%ff", 404, "NOT_FOUND", null],
  ["GET", "/api/v1/calls", 405, "METHOD_NOT_ALLOWED", "POST"],
  ["PUT", "/api/mcp", 405, "METHOD_NOT_ALLOWED", "GET, POST, DELETE"],
])("%s %s is refused in the API's envelope", async (method, path, status, code, allow) => {
  const reply = await (await startGate()).request(path, { method });
  expect(reply).toMatchObject({ status, body: { error: { code } } });
  expect(reply.headers.get("allow")).toBe(allow);
});

test("HEAD does not collect a held call's result", async () => {
  const { gate, token } = await startScene();
  const call = () => gate.call(token, "app__drop", {}, { waitSeconds: 0 });
  const { id, approvalId } = await call();
  await gate.decide(approvalId, "approve");
  await eventually(async () => expect((await gate.admin(`traces/${id}`)).body.status).toBe("done"));

  const headers = { authorization: `Bearer ${token}` };
  expect((await fetch(`${gate.url}/api/v1/calls/${id}`, { method: "HEAD", headers })).status).toBe(405);
  expect(await call()).toMatchObject({ id, status: "done" });
});
