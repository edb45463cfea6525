import { randomUUID } from "node:crypto";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { serveOnLoopback } from "../upstreams/http";
import { addContent, say } from "./content";
import { addQuestions, verifyState } from "./questions";

/** The server that the conformance suite describes, on the official SDK, speaking one era. */
export async function startFixture(era: "legacy" | "modern"): Promise<string> {
  const spare = { tool: 5, prompt: 5 };
  const modern = createMcpHandler(createServer, { legacy: "reject" });
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();

  function createServer() {
    const capabilities = { logging: {}, completions: {}, resources: { subscribe: true } };
    const server = new McpServer(
      { name: "conformance-fixture", version: "1.0.0" },
      { capabilities, requestState: { verify: verifyState } },
    );
    addContent(server);
    addQuestions(server);

    // A list changes by losing an entry, since the gate would keep a new one from its clients until it is reviewed.
    for (let n = 0; n < spare.tool; n++)
      server.registerTool(`spare_${n}`, { description: "Spare" }, () => say("Here"));
    for (let n = 0; n < spare.prompt; n++)
      server.registerPrompt(`spare_${n}`, { description: "Spare" }, () => ({ messages: [] }));
    for (const kind of ["tool", "prompt"]) {
      server.registerTool(`test_trigger_${kind}_change`, { description: `Removes a ${kind}.` }, () => {
        spare[kind]--;
        modern.notify[`${kind}sChanged`]();
        return say("Changed");
      });
    }
    return server;
  }

  async function serveLegacy(request: Request) {
    const sessionId = request.headers.get("mcp-session-id");
    if (sessionId)
      return sessions.get(sessionId)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }

  async function fetch(request: Request) {
    const refusal = hostHeaderValidationResponse(request, localhostAllowedHostnames());
    if (refusal) return refusal;
    if (era === "modern") return modern.fetch(request);
    return (await isLegacyRequest(request)) ? serveLegacy(request) : new Response(null, { status: 400 });
  }

  const server = await serveOnLoopback(toNodeHandler({ fetch }));
  onTestFinished(server.stop);
  return server.url;
}
