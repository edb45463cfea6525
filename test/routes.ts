import { readdirSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { Context } from "@/lib/context";
import { shareContext } from "@/lib/http/shared-context";

const FOLDER = join(import.meta.dirname, "../app/api/v1");

const routes = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("route.ts"))
  .map((file) => ({
    file: join(FOLDER, file),
    pattern: new RegExp(`^/api/v1/${file.replace("/route.ts", "").replace(/\[(\w+)\]/g, "(?<$1>[^/]+)")}$`),
  }));

/** Serves the real route files of the REST API, so that tests of it need no Next build. */
export function serveApiRoutes(context: Context): RequestListener {
  return async (incoming, response) => {
    const url = new URL(incoming.url, context.site.url);
    const route = routes.find(({ pattern }) => pattern.test(url.pathname));
    const handler = route && (await import(route.file))[incoming.method];
    if (!handler) return response.writeHead(404).end("{}");

    const { method, headers } = incoming;
    const body = method === "GET" ? undefined : Readable.toWeb(incoming);
    const request = new Request(url, { method, headers, body, duplex: "half" });
    shareContext(context);
    const reply = await handler(request, {
      params: Promise.resolve(route.pattern.exec(url.pathname).groups),
    });
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  };
}
