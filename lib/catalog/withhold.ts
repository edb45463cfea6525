import { specTypeSchemas } from "@modelcontextprotocol/server";
import type { Offer } from "@/lib/connectors/connector";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json } from "@/lib/json/value";
import { compileSchema } from "@/lib/schemas/compile";
import { argumentSchemaOf } from "./argument-schema";

/** Some clients' JSON parsers give up at 128 levels, and would lose the whole list. */
const MAX_DEPTH = 100;

/** Why an offer cannot be served, for an admin to read. Undefined if it can. */
export async function reasonToWithhold(offer: Offer): Promise<string | undefined> {
  if (isDeeperThan(MAX_DEPTH, offer.definition))
    return `Its definition is nested more than ${MAX_DEPTH} levels deep.`;

  const malformed = await protocolFault(offer);
  if (malformed) return `MCP clients would refuse its definition, and the whole list with it: ${malformed}`;

  const input = await compileSchema(argumentSchemaOf(offer), { partial: true });
  if (!input.ok) return `Its input schema cannot be enforced: ${input.reason}`;

  // Clients compile output schemas while they list tools, so one broken schema would fail them all.
  const { outputSchema } = offer.definition;
  const output = outputSchema === undefined ? undefined : await compileSchema(outputSchema);
  return output && !output.ok ? `Its output schema is unusable: ${output.reason}` : undefined;
}

async function protocolFault({ kind, definition }: Offer): Promise<string | undefined> {
  if (kind === "resources") return undefined;

  const schema = kind === "tool" ? specTypeSchemas.Tool : specTypeSchemas.Prompt;
  // As a client reads it: there, an exact number is a double.
  const received = JSON.parse(stringifyJson(definition));
  const issue = (await schema["~standard"].validate(received)).issues?.[0];
  return issue && `${issue.path?.join(".")}: ${issue.message}`;
}

function isDeeperThan(depth: number, value: Json): boolean {
  if (!Array.isArray(value) && !isJsonObject(value)) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(depth - 1, member));
}
