import type { Offer } from "@/lib/connectors/connector";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";

const RESOURCE_ARGUMENTS: JsonObject = {
  type: "object",
  properties: {
    action: { enum: ["list", "templates", "read"] },
    uri: { type: "string" },
    cursor: { type: "string" },
  },
  required: ["action"],
};

/** The JSON Schema that a call's arguments must meet, whatever the kind of offer. */
export function argumentSchemaOf({ kind, definition }: Offer): Json {
  switch (kind) {
    case "tool":
      return definition.inputSchema ?? null;
    case "prompt":
      return promptSchema(
        Array.isArray(definition.arguments) ? definition.arguments.filter(isJsonObject) : [],
      );
    case "resources":
      return RESOURCE_ARGUMENTS;
  }
}

function promptSchema(declared: JsonObject[]): JsonObject {
  return {
    type: "object",
    properties: Object.fromEntries(declared.map(({ name }) => [String(name), { type: "string" }])),
    required: declared.filter(({ required }) => required === true).map(({ name }) => String(name)),
    additionalProperties: false,
  };
}
