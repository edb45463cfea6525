import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { expect, onTestFinished, test } from "vitest";
import { startGate } from "@/test/gate";
import { records } from "@/test/masking";
import { CLIENT_KINDS, connectClient } from "@/test/mcp-clients";
import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { loosenSchema } from "./output-schema";
import { maskValue } from "./result";

const fits = (schema, value) => new AjvJsonSchemaValidator().getValidator(schema)(value).valid;

test("a masked result fits the loosened schema, which still checks types and required members", () => {
  const schema = {
    type: "object",
    required: ["dob"],
    properties: {
      dob: { type: "string", format: "date" },
      phone: { type: "integer", minimum: 1_000_000 },
      surname: { oneOf: [{ const: "Zorp" }, { const: "Quux" }] },
      emails: { type: "array", uniqueItems: true, items: { type: "string", pattern: "^\\w+@" } },
      format: { type: "integer", minimum: 1 },
    },
  };
  const value = {
    dob: "1985-03-15",
    phone: 1098761234,
    surname: "Zorp",
    emails: ["zed@a.io", "zoe@a.io"],
    format: 1,
  };
  const masked = maskValue(value, records).result;
  const loose = loosenSchema(schema);

  expect([fits(schema, value), fits(schema, masked), fits(loose, masked)]).toEqual([true, false, true]);
  for (const wrong of [{}, { dob: 1 }, { dob: "", format: 0 }]) expect(fits(loose, wrong)).toBe(false);
});

test("the official clients accept a masked result", async () => {
  const properties = {
    dob: { type: "string", format: "date" },
    phone: { type: "string", pattern: "^[\\d-]+$" },
  };
  const structuredContent = { dob: "1985-03-15", phone: "010-9876-1234" };
  const outputSchema = { type: "object", properties };
  const upstream = await startScriptedUpstream({
    tools: [tool("get", "read", { outputSchema, run: () => ({ content: [], structuredContent }) })],
  });
  onTestFinished(() => upstream.stop());
  const gate = await startGate();
  await gate.addSource("crm", { kind: "mcp", url: upstream.url });
  const { token } = await gate.addAgent("bot", ["crm__*"]);

  for (const kind of CLIENT_KINDS) {
    const client = await connectClient(gate.url, token, { kind });
    // A client checks results only against schemas that it has listed.
    await client.toolNames();
    expect((await client.call("crm__get")).structuredContent).toEqual({
      dob: "1985-**-**",
      phone: "010-****-1234",
    });
    await client.close();
  }
});

test("a sensitive number need not be one of those listed", () => {
  const { properties } = loosenSchema({ properties: { phone: { enum: [4155550132] }, n: { enum: [1] } } });
  expect(properties).toEqual({ phone: { examples: [4155550132] }, n: { enum: [1] } });
});
