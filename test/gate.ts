import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { issueToken } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { createAgent } from "@/lib/agents/manage-agents";
import { addSource } from "@/lib/catalog/manage-sources";
import { adminTokenActor } from "@/lib/core/actor";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { applyChange, type Change } from "@/lib/records/change";
import { createGateServer } from "@/lib/runtime/serve";
import { startRuntime } from "@/lib/runtime/start";
import { TestClock } from "./clock";
import { createDatabase } from "./database";
import { serveApiRoutes } from "./routes";
import { type ScriptedTool, startScriptedUpstream } from "./upstreams/scripted";

export const ADMIN_TOKEN = "the-admin-token-of-the-tests-0123456789";
export const MASTER_KEY = "the-master-key-of-the-tests-0123456789";

export type TestGate = Awaited<ReturnType<typeof startGate>>;

/**
 * One Gatehouse process without the console, on a loopback port and a new database. Pass another's
 * `databaseUrl` for a replica or a restart. Call it inside a test: it stops when the test ends.
 */
export async function startGate(
  options: {
    databaseUrl?: string;
    secret?: string;
    clock?: TestClock;
    config?: unknown;
    telemetry?: object;
  } = {},
) {
  const { databaseUrl = await createDatabase(), clock = new TestClock(), config } = options;
  const logged: string[] = [];
  const site = { url: "http://127.0.0.1", host: "127.0.0.1" };
  const context = await startRuntime({
    databaseUrl,
    secret: options.secret ?? MASTER_KEY,
    adminToken: ADMIN_TOKEN,
    site,
    clock,
    config,
    telemetry: options.telemetry,
    log: {
      info: (line) => logged.push(line),
      error: (attempt, cause) => logged.push(`${attempt}: ${cause}`),
    },
  });

  const server = createGateServer(context, serveApiRoutes(context)).listen(0, site.host);
  await once(server, "listening");
  site.url = `http://${site.host}:${server.address().port}`;

  async function stop() {
    server.close();
    await context.stop();
    server.closeAllConnections();
  }
  onTestFinished(stop);

  /** A POST if there is a body. Numbers stay exact both ways. */
  async function request(path: string, { token, body, headers, ...init } = {}) {
    const response = await fetch(site.url + path, {
      method: body === undefined ? "GET" : "POST",
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: body === undefined || typeof body === "string" ? body : stringifyJson(body),
      ...init,
    });
    return { status: response.status, headers: response.headers, body: parseJson(await response.text()) };
  }

  const change = <Result>(work: (change: Change) => Promise<Result>) =>
    applyChange(context, adminTokenActor, work);
  const admin = (path: string, body?: unknown) =>
    request(`/api/v1/admin/${path}`, { token: ADMIN_TOKEN, body });

  /** Resolves once the source has been tried. */
  async function registerSource(name: string, settings: object, fields: object = {}) {
    const { id } = await change((change) =>
      addSource(change, { name, zone: "internal", settings, ...fields }),
    );
    await context.sources.checkNow(id);
    return id;
  }

  return {
    context,
    databaseUrl,
    url: site.url,
    clock,
    logged,
    stop,
    request,
    change,
    admin,
    addSource: registerSource,

    async addScriptedSource(name: string, tools: ScriptedTool[], fields: object = {}) {
      const upstream = await startScriptedUpstream({ tools });
      onTestFinished(() => upstream.stop());
      return Object.assign(upstream, {
        id: await registerSource(name, { kind: "mcp", url: upstream.url }, fields),
      });
    },

    addAgent: (name: string, grants: string[], fields: object = {}) =>
      change(async (change) => {
        const { id } = await createAgent(change, { name, ...fields });
        await editWhitelist(change, { holder: { agentId: id }, add: grants });
        return { id, ...(await issueToken(change, { id })) };
      }),

    /** Calls a tool over REST, and returns the body. */
    async call(token: string, tool: string, args: object = {}, { waitSeconds, ...init } = {}) {
      const body = { tool, arguments: args, waitSeconds };
      return (await request("/api/v1/calls", { token, body, ...init })).body;
    },

    /** Waits until the inbox holds exactly one request. */
    pendingApproval: () =>
      vi.waitUntil(
        async () => {
          const { items } = (await admin("approvals?status=pending")).body;
          return items.length === 1 && items[0];
        },
        { timeout: 10_000 },
      ),

    decide: (approvalId: string, decision: "approve" | "reject", fields: object = {}) =>
      admin(`approvals/${approvalId}/decision`, { decision, ...fields }),
  };
}
