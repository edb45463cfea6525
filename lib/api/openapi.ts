import { z } from "zod";
import { scopeOf } from "@/lib/auth/scopes";
import { openEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { type BodyName, bodies, type Operation, operations } from "./operations";

// As input, an answer's schema stays open to new fields, and a query's is what the caller writes.
const CONVERSION = { io: "input", unrepresentable: "any" } as const;

export const getOpenApiDocument = openEndpoint(async ({ site }) =>
  jsonReply({
    openapi: "3.1.0",
    info: {
      title: "Gatehouse",
      version: "1",
      description: "Agents call tools through it. Automation decides approvals and reads traces.",
    },
    servers: [{ url: `${site.url}/api/v1` }],
    paths: describePaths(),
    components: {
      schemas: describeBodies(),
      securitySchemes: {
        agent: { type: "http", scheme: "bearer", description: "An agent's token, or a run token." },
        admin: {
          type: "http",
          scheme: "bearer",
          description: "An API token with the listed scope, or the value of GATEHOUSE_ADMIN_TOKEN.",
        },
      },
    },
  }),
);

function describePaths() {
  const paths: Record<string, object> = {};
  for (const [operationId, operation] of Object.entries(operations)) {
    const [method = "", path = ""] = operation.route.split(" ");
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: { operationId, ...describeOperation(operation) },
    };
  }
  return paths;
}

function describeOperation({ route, summary, token, query, headers, body, answer, refusals }: Operation) {
  const scope = scopeOf(route);
  const hasId = route.includes("{id}");
  const allRefusals = {
    ...((query || body) && { 400: "The request is malformed. The message names the field." }),
    ...(token && { 401: "The token is missing, unknown or expired.", 403: "The token may not do this." }),
    ...(hasId && { 404: "There is nothing with this id." }),
    ...(body && { 413: "The request is over the limit requestBytes." }),
    ...refusals,
    default: "Any other refusal or failure.",
  };
  return {
    summary,
    tags: [token ?? "open"],
    security: token ? [{ [token]: scope ? [scope] : [] }] : [],
    parameters: [
      ...describeParameters("path", hasId ? z.object({ id: z.string() }) : undefined),
      ...describeParameters("query", query),
      ...describeParameters("header", headers),
    ],
    requestBody: body && { required: true, content: contentOf(body) },
    responses: {
      200: { description: "The answer.", content: contentOf(answer) },
      ...Object.fromEntries(
        Object.entries(allRefusals).map(([status, description]) => [
          status,
          { description, content: contentOf("Error") },
        ]),
      ),
    },
  };
}

function describeParameters(place: "path" | "query" | "header", fields: z.ZodObject | undefined) {
  if (!fields) return [];
  const { properties = {}, required = [] } = z.toJSONSchema(fields, CONVERSION);
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as z.core.JSONSchema.JSONSchema;
    return { name, in: place, required: required.includes(name), description, schema };
  });
}

function describeBodies() {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(bodies)) registry.add(schema, { id });

  const { schemas } = z.toJSONSchema(registry, { ...CONVERSION, uri: pointerTo });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $schema, $id, ...schema }]) => [name, schema]),
  );
}

function contentOf(name: BodyName) {
  return { "application/json": { schema: { $ref: pointerTo(name) } } };
}

function pointerTo(name: string): string {
  return `#/components/schemas/${name}`;
}
