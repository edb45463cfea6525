import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { openSource } from "@/test/upstreams/harness";
import { sendJson } from "@/test/upstreams/http";
import { startUnrulyServer } from "@/test/upstreams/unruly-http";

const tool = (name) => ({ name, inputSchema: { type: "object" } });
const tools = Array.from({ length: 101 }, (_, index) => tool(`tool${index}`));

function inPagesOf50({ params: { cursor = "0" } }) {
  const end = Number(cursor) + 50;
  return {
    tools: tools.slice(Number(cursor), end),
    nextCursor: end < tools.length ? String(end) : undefined,
  };
}

async function listFrom(page, limits = {}) {
  const { url } = await startUnrulyServer({ "tools/list": page });
  return (await openSource({ url }, { limits })).connection.list();
}

test("101 tools in pages of 50 all arrive", async () => {
  const offers = await listFrom(inPagesOf50, { toolsPerSource: 101 });
  expect(offers.map(({ definition }) => definition)).toEqual(tools);
});

test("one tool more than the limit fails the list, naming the limit", async () => {
  await expect(listFrom(inPagesOf50, { toolsPerSource: 100 })).rejects.toThrow("toolsPerSource limit of 100");
});

test("the size limit counts all pages together", async () => {
  await expect(listFrom(inPagesOf50, { resultBytes: 4000 })).rejects.toThrow("resultBytes limit of 4000");
});

test("a repeated cursor ends the list without doubling it", async () => {
  expect(await listFrom(() => ({ tools: [tool("a")], nextCursor: "again" }))).toHaveLength(1);
});

test("an endless run of new cursors fails", async () => {
  await expect(listFrom(({ id }) => ({ tools: [], nextCursor: `${id}` }))).rejects.toThrow("never ends");
});

test("an empty cursor is followed, and may turn out to mean the end", async () => {
  const followed = ({ params }) =>
    params.cursor === "" ? { tools: [tool("b")] } : { tools: [], nextCursor: "" };
  expect(await listFrom(followed)).toMatchObject([{ name: "b" }]);

  const rejected = ({ id, params }, response) =>
    params.cursor === ""
      ? sendJson(response, { id, error: { code: -32602, message: "Bad cursor" } })
      : { tools: [tool("a")], nextCursor: "" };
  expect(await listFrom(rejected)).toMatchObject([{ name: "a" }]);
});

test("malformed entries are passed on beside their neighbours", async () => {
  const deep = { name: "deep", inputSchema: parseJson("[".repeat(100) + "]".repeat(100), { maxDepth: 100 }) };
  const offers = await listFrom(() => ({ tools: [null, { name: 7 }, { name: "bare" }, deep, tool("good")] }));
  expect(offers.map(({ name }) => name)).toEqual(["unnamed-1", "unnamed-2", "bare", "deep", "good"]);
});

test("a failed page fails the list, without the source's words", async () => {
  const failing = ({ id, params }, response) =>
    params.cursor
      ? sendJson(response, { id, error: { code: -32603, message: "secret" } })
      : inPagesOf50({ params });
  await expect(listFrom(failing)).rejects.toThrow(
    /^The source refused tools\/list with JSON-RPC error -32603.$/,
  );
  await expect(listFrom(() => ({ tools: "none" }))).rejects.toThrow("holds no list");
});
