import type { Offer } from "../connector";
import { objectSchema, toolOffer } from "../tools";
import type { Dialect } from "./dialect";
import type { NamedQuery, SqlSettings } from "./settings";

/** Limits stay out of the definitions, so that changing one does not quarantine the tools. */
export function sqlOffers(
  { readOnly, queries = {} }: SqlSettings,
  { product, placeholder }: Pick<Dialect, "product" | "placeholder">,
): Offer[] {
  const statement = objectSchema(
    {
      sql: { type: "string", minLength: 1, description: `One ${product} statement.` },
      params: {
        type: "array",
        items: {},
        maxItems: 32_767,
        description: `Values for its placeholders (${placeholder(1)}, ${placeholder(2)}, …), in order.`,
      },
    },
    ["sql"],
  );
  const describe = toolOffer({
    name: "describe",
    description: `Lists the tables and views of a ${product} database, with their columns, types, keys and comments.`,
    effect: "read",
    inputSchema: objectSchema({
      table: { type: "string", maxLength: 300, description: "Only the table or view of this name." },
      schema: { type: "string", maxLength: 300, description: "Only this schema." },
      offset: { type: "integer", minimum: 0, maximum: 1e9, description: "The last answer's nextOffset." },
    }),
  });
  const query = toolOffer({
    name: "query",
    description: `Runs one read-only ${product} statement and returns its rows. Decimals and very large integers come as strings.`,
    effect: "read",
    inputSchema: statement,
  });
  const execute = toolOffer({
    name: "execute",
    description: `Runs one ${product} statement that changes data or schema, and commits it. To read, use query.`,
    effect: "destructive",
    inputSchema: statement,
  });
  const named = Object.entries(queries).map(([name, query]) => namedOffer(name, query));
  return [describe, query, ...(readOnly ? [] : [execute]), ...named];
}

/** The SQL is in the description, so it is pinned, and an admin sees how it changed. */
function namedOffer(name: string, { sql, description, parameters = {}, effect = "read" }: NamedQuery): Offer {
  const entries = Object.entries(parameters);
  const properties = entries.map(([key, { type, description }]) => [
    key,
    { type, ...(description && { description }) },
  ]);
  const required = entries.filter(([, { optional }]) => !optional).map(([key]) => key);
  return toolOffer({
    name,
    description: `${description ? `${description}\n\n` : ""}Runs: ${sql}`,
    effect,
    inputSchema: objectSchema(Object.fromEntries(properties), required.sort()),
  });
}
