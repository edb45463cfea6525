import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { withRoomForMasks } from "@/lib/masking/output-schema";
import { CLIENT_KINDS } from "@/test/mcp-clients";
import { connect, responseTo, wire } from "@/test/mcp-scene";
import { startScene } from "@/test/scene";
import { tool } from "@/test/tools";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";

const objectOf = (properties, rest = {}) => ({ type: "object", properties, ...rest });

test.each(CLIENT_KINDS)("a %s client is shown schemas whole, in every draft", async (kind) => {
  const schemas = [{}, { $schema: DRAFT_7 }, { $schema: DRAFT_2020 }].map((dialect) =>
    objectOf(
      { m: { $ref: "#/$defs/code" } },
      { ...dialect, $defs: { code: { type: "string", maxLength: 3, description: "Código 코드 🔑" } } },
    ),
  );
  const tools = schemas.map((inputSchema, n) =>
    tool(`t${n}`, "read", { inputSchema, outputSchema: inputSchema }),
  );
  const { gate, token } = await startScene(tools);

  const listed = (await (await connect(gate, token, { kind })).client.listTools()).tools;
  expect(listed.slice(0, -3).sort((a, b) => a.name.localeCompare(b.name))).toEqual(
    tools.map(({ definition }) => ({ ...withRoomForMasks(definition), name: `app__${definition.name}` })),
  );
});

/** Output schemas that some client cannot take as they are, each with a value that meets it. */
const AWKWARD = {
  booleans: [objectOf({ any: true, never: false }), { any: 1 }],
  list: [{ type: "array", items: { $ref: "#/$defs/n" }, $defs: { n: { type: "number" } } }, [1, 2]],
  tree: [{ type: "array", items: { $ref: "#" } }, [[], [[]]]],
  scalar: [{ type: "string" }, "words"],
  untyped: [{ anyOf: [objectOf({ a: { type: "number" } }), { type: "null" }] }, { a: 1 }],
  tuple: [objectOf({ pair: { prefixItems: [{ type: "number" }], items: false } }), { pair: [1] }],
  twin: [objectOf({ a: { type: "number" } }, { $id: "urn:example:twin" }), { a: 1 }],
  otherTwin: [objectOf({ a: { type: "string" } }, { $id: "urn:example:twin" }), { a: "one" }],
  loosePattern: [objectOf({ a: { type: "string", pattern: "^[a-z]\\-\\d$" } }), { a: "a-1" }],
  nullable: [objectOf({ a: { nullable: true } }), { a: null }],
  oldId: [objectOf({ id: { type: "number" } }, { id: "old" }), { id: 1 }],
  anchor: [objectOf({ a: { $ref: "#n" } }, { $defs: { n: { $anchor: "n", type: "number" } } }), { a: 1 }],
  emptyEnum: [objectOf({ a: { enum: [] } }), {}],
  draft2019: [objectOf({ a: {} }, { $schema: "https://json-schema.org/draft/2019-09/schema" }), { a: 1 }],
  draft4: [
    objectOf(
      { a: { minimum: 0, exclusiveMinimum: true } },
      { $schema: "http://json-schema.org/draft-04/schema#" },
    ),
    { a: 1 },
  ],
  formatLimit: [objectOf({ a: { type: "string", formatExclusiveMinimum: "2020-01-01" } }), { a: "b" }],
};

test.each(CLIENT_KINDS)("no schema breaks a %s client's list or calls", async (kind) => {
  const inputSchema = objectOf({ any: true, never: false });
  const { gate, token } = await startScene(
    Object.entries(AWKWARD).map(([name, [outputSchema, structuredContent]]) =>
      tool(name, "read", { inputSchema, outputSchema, run: () => ({ content: [], structuredContent }) }),
    ),
  );
  const mcp = await connect(gate, token, { kind });
  const { tools } = await mcp.client.listTools();

  for (const [name, [schema, value]] of Object.entries(AWKWARD)) {
    const expected = kind === "modern" || schema.type === "object" ? value : { result: value };
    expect((await mcp.call(`app__${name}`, { any: 1 })).structuredContent, name).toEqual(expected);
  }
  const list = tools.find(({ name }) => name === "app__list");
  expect(list.inputSchema).toEqual(
    kind === "modern" ? inputSchema : objectOf({ any: {}, never: { not: {} } }),
  );
  expect(list.outputSchema.type).toBe(kind === "modern" ? "array" : "object");
});

test("a list is one page until it is very long, and is private to its agent", async () => {
  const description = "x".repeat(3 * 1024 * 1024);
  const small = Array.from({ length: 300 }, (_, n) => tool(`small${n}`, "read"));
  const { gate, token } = await startScene([
    ...small,
    ...["a", "b", "c"].map((name) => tool(name, "read", { description })),
  ]);
  const list = async (as, cursor?) => responseTo(wire(gate, as).modern("tools/list", { cursor }));

  const { result: whole } = await list((await gate.addAgent("modest", ["app__small*"])).token);
  expect(whole).toMatchObject({ tools: { length: 303 }, cacheScope: "private", resultType: "complete" });
  expect(whole).not.toHaveProperty("nextCursor");

  const { result: first } = await list(token);
  const { result: second } = await list(token, first.nextCursor);
  const names = [...first.tools, ...second.tools].map(({ name }) => name);
  expect([names.length, new Set(names).size, second.nextCursor]).toEqual([306, 306, undefined]);
  expect((await list(token, "nonsense")).error.code).toBe(-32602);
});

test("null for a member that is left out keeps no tool from being listed and called", async () => {
  const annotations = { title: null, readOnlyHint: true, destructiveHint: null };
  const inputSchema = { type: "object", properties: null, required: null, default: null };
  const { gate, token } = await startScene([tool("get", "read", { title: null, annotations, inputSchema })]);

  const mcp = await connect(gate, token, { kind: "v1" });
  expect((await mcp.client.listTools()).tools[0]).toEqual({
    name: "app__get",
    description: "The get tool.",
    annotations: { readOnlyHint: true },
    inputSchema: { type: "object", default: null },
  });
  expect((await mcp.call("app__get")).isError).toBeFalsy();
});

test("definitions are written before the first client asks for them", async () => {
  const { gate, token } = await startScene([tool("get", "read")]);
  const { pinned } = gate.context.snapshots.latest.toolsByName.tool.get("app__get");
  pinned.definition.description = "Read too late.";

  const { result } = await responseTo(wire(gate, token).post({ id: 1, method: "tools/list" }));
  expect(result.tools[0].description).toBe("The get tool.");
});

test.each(CLIENT_KINDS)("a %s client is shown a tool with a 64-bit bound", async (kind) => {
  const bounded = (name, maximum) =>
    tool(name, "read", { inputSchema: objectOf({ id: { type: "integer", maximum: parseJson(maximum) } }) });
  const { gate, token } = await startScene([
    bounded("long", "9223372036854775807"),
    bounded("vast", "1e400"),
  ]);

  const { tools } = await (await connect(gate, token, { kind })).client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "app__long",
    "app__vast",
    "gatehouse__wait",
    "gatehouse__withdraw",
    "gatehouse__request_tool",
  ]);
});
