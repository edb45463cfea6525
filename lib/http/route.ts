import { Readable } from "node:stream";
import type { Endpoint, HttpRequest } from "./exchange";
import { getContext } from "./shared-context";

type Route = (request: Request, segment: { params: Promise<object> }) => Promise<Response>;

/** Makes an endpoint into the export of a route file under `app/api`. */
export function toRoute(endpoint: Endpoint): Route {
  return async (request, segment) => {
    const context = getContext();
    const params = { ...(await segment.params) };
    const { status, headers, body } = await endpoint(context, fromWebRequest(request, params));
    const webBody = typeof body === "object" ? (Readable.toWeb(body) as ReadableStream) : body;
    return new Response(webBody, { status, headers });
  };
}

function fromWebRequest(request: Request, params: Record<string, string>): HttpRequest {
  const { pathname, searchParams } = new URL(request.url);
  return {
    method: request.method,
    path: pathname,
    params,
    query: searchParams,
    left: request.signal,
    header: (name) => request.headers.get(name) ?? undefined,
    async body(maxBytes) {
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
        size += chunk.length;
        if (size > maxBytes) return undefined;
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    },
  };
}
