import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import { pipeline } from "node:stream";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";

const SELF_SIGNED =
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost -addext subjectAltName=DNS:localhost";

/** Ends TLS in front of a loopback port and rewrites Host, as nginx does unless told otherwise. Until it stops, `fetch` trusts it. */
export async function startTlsProxy(port: number) {
  const pem = execFileSync("openssl", SELF_SIGNED.split(" "), { stdio: "pipe" });
  const server = createServer({ key: pem, cert: pem }, (incoming, response) => {
    const { method, url: path, socket } = incoming;
    const headers = {
      ...incoming.headers,
      host: `127.0.0.1:${port}`,
      "x-forwarded-for": socket.remoteAddress,
    };
    const onward = request({ host: "127.0.0.1", port, method, path, headers }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {}),
    );
    incoming.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ connect: { ca: pem } }));
  return {
    url: `https://localhost:${server.address().port}`,
    stop() {
      setGlobalDispatcher(usual);
      server.close().closeAllConnections();
    },
  };
}
