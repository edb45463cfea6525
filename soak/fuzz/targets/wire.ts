import assert from "node:assert";
import { isResponse, parseMessages, toDelivery } from "@/lib/connectors/mcp/messages";
import { EventReader } from "@/lib/connectors/mcp/transports/events";
import { LineReader } from "@/lib/connectors/mcp/transports/lines";
import { canonicalJson } from "@/lib/json/canonical";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { objectOr } from "@/lib/json/value";
import { eraOf, toRequest } from "@/lib/mcp/recognise";
import { compileSchema } from "@/lib/schemas/compile";
import { asJson, type Target, words } from "../target";

const JSON_TOKENS = words('{ } [ ] , : {"a": "a" \\u0000 \\ud800 0 9 -0 1e999 0.10 e- true null');

const json: Target = {
  name: "json",
  samples: [' {"a":[1,-2.50e3,12345678901234567890,"\\u00e9\\n",null],"b":{"c":true}}', "0.1", '"a"'],
  tokens: JSON_TOKENS,
  read(text) {
    const value = parseJson(text);
    // Throws if we accepted what is not JSON.
    JSON.parse(text);
    assert.equal(canonicalJson(parseJson(stringifyJson(value))), canonicalJson(value));
  },
};

const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28", progressToken: 1 };
const MESSAGES = asJson(
  { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "a", arguments: { b: 1 }, _meta } },
  { jsonrpc: "2.0", id: "a", result: { content: [{ type: "text", text: "b" }], isError: false } },
  [{ jsonrpc: "2.0", id: 2, error: { code: -32602, message: "No", data: { a: 1 } } }],
);

const mcpMessages: Target = {
  name: "mcp-messages",
  samples: MESSAGES,
  tokens: JSON_TOKENS,
  read(text) {
    const body = parseJson(text);
    eraOf({ header: () => undefined }, body, toRequest(body));
    parseMessages(text, 64).filter(isResponse).map(toDelivery);
  },
};

const framing: Target = {
  name: "mcp-framing",
  samples: MESSAGES.map((message) => `: hi\r\nid: 1\nretry: 5\nevent: message\ndata: ${message}\n\n`),
  tokens: [...JSON_TOKENS, "data:", "id:", "retry:", "\r", "\n\n", "data: a\n"],
  neverRefuses: true,
  read(text) {
    const bytes = Buffer.from(text);
    function framesAt(chunkBytes: number, limit: number): string[] {
      const [lines, events]: [string[], string[]] = [[], []];
      const maxBytes = () => limit;
      const readers = [
        new LineReader({ maxBytes, onLine: (line) => lines.push(String(line)) }),
        new EventReader({ maxBytes, onEvent: (_, data) => events.push(String(data)) }),
      ];
      for (let start = 0; start < bytes.length; start += chunkBytes) {
        for (const reader of readers) reader.write(bytes.subarray(start, start + chunkBytes));
      }
      return [...lines, ...events];
    }
    for (const limit of [64, 2 ** 20]) assert.deepEqual(framesAt(7, limit), framesAt(bytes.length, limit));
  },
};

const schemas: Target = {
  name: "schemas",
  samples: asJson(
    {
      schema: {
        type: "object",
        required: ["a"],
        properties: {
          a: { type: "string", pattern: "^(a|b)+[c-e]{1,3}$", maxLength: 9 },
          b: { type: "array", items: { $ref: "#/$defs/c" }, uniqueItems: true, contains: { const: 1 } },
          d: { format: "email" },
        },
        $defs: { c: { anyOf: [{ enum: [1, "a"] }, { multipleOf: 0.1, minimum: 0 }, { $ref: "#" }] } },
      },
      value: { a: "abc", b: [1, 0.3, { a: "bd" }], d: "a@example.com" },
    },
    {
      schema: {
        $id: "https://example.com/a",
        allOf: [{ patternProperties: { "^a": { not: { type: "null" } } } }],
        oneOf: [{ dependentRequired: { a: ["b"] } }, { propertyNames: { format: "uri" } }],
        unevaluatedProperties: { prefixItems: [{ format: "date-time" }] },
      },
      value: { a: 1, b: ["2026-01-02T03:04:05Z"] },
    },
  ),
  tokens: words(
    "# #/ #/$defs/c ~1 ( ) (?= (?: [ ] * + ? | {9} {999} \\1 \\p{L} ^ $ object array uri regex ipv6",
  ),
  async read(text) {
    const { schema = null, value = null } = objectOr(parseJson(text));
    for (const partial of [false, true]) {
      const compiled = await compileSchema(schema, { partial });
      if (compiled.ok) compiled.validate(value);
    }
  },
};

export const wireTargets = [json, mcpMessages, framing, schemas];
