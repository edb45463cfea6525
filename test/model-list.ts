import { once } from "node:events";
import { createServer } from "node:http";

/** A provider that only lists its models, at `/v1/models`, and like some real ones quotes a key that it refuses. */
export async function startModelList(key: string) {
  const requests: { url: string; headers: object }[] = [];
  const server = createServer(({ url, headers }, response) => {
    requests.push({ url, headers });
    const given = headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", "");
    if (url.startsWith("/moved")) response.writeHead(307, { location: "/v1/models" }).end();
    else if (!url.startsWith("/v1/models")) response.writeHead(404).end();
    else if (given !== key) response.writeHead(401).end(`Wrong key: ${given}`);
    else response.end(JSON.stringify({ data: [{ id: "small" }, { id: "large" }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
