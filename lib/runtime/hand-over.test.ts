import { once } from "node:events";
import { request } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { CLIENT_ADDRESS_HEADER } from "@/lib/auth/client-address";
import { takeEnvironment } from "@/lib/cli/environment";
import { createGateServer } from "./serve";

/** Returns a function that sends a request, and tells what the console would have received. */
async function serveBehind(url: string, env = {}) {
  const site = { url, host: "127.0.0.1", trustedProxies: takeEnvironment(env).trustedProxies };
  const server = createGateServer({ site }, ({ headers }, response) => response.end(JSON.stringify(headers)));
  await once(server.listen(0, site.host), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  return async (headers: object, path = "/sign-in") => {
    const reply = await request(`http://127.0.0.1:${server.address().port}${path}`, { headers });
    return { ...reply, received: await reply.body.json() };
  };
}

const FORGED = {
  "x-forwarded-for": "203.0.113.9, 198.51.100.1",
  "x-forwarded-host": "other.example",
  "x-forwarded-proto": "https",
  [CLIENT_ADDRESS_HEADER]: "203.0.113.9",
};

test("without a trusted proxy, no forwarding header is believed", async () => {
  const { received, headers } = await (await serveBehind("http://localhost:3000"))(FORGED, "/api/auth/csrf");
  expect(received).toMatchObject({
    [CLIENT_ADDRESS_HEADER]: "127.0.0.1",
    "x-forwarded-host": received.host,
    "x-forwarded-proto": "http",
  });
  expect(headers["content-security-policy"]).toContain("default-src 'none'");
  expect(headers["strict-transport-security"]).toBeUndefined();
});

test("behind a TLS proxy, the console sees the real client and the public origin, with or without Host passed on", async () => {
  const send = await serveBehind("https://gate.test", { GATEHOUSE_TRUSTED_PROXIES: "10.0.0.0/8, 127.0.0.1" });
  for (const host of [{ host: "gate.test" }, {}]) {
    const { received, headers } = await send({ ...FORGED, ...host, origin: "https://gate.test" });
    expect(received).toMatchObject({
      [CLIENT_ADDRESS_HEADER]: "198.51.100.1",
      "x-forwarded-host": "gate.test",
    });
    expect(headers["strict-transport-security"]).toMatch(/^max-age=\d+$/);
  }

  for (const origin of ["http://gate.test", "https://sub.gate.test", "null"]) {
    expect((await send({ host: "gate.test", origin })).received.error.code).toBe("ORIGIN_NOT_ALLOWED");
  }
  expect(() => takeEnvironment({ GATEHOUSE_TRUSTED_PROXIES: "nginx" })).toThrow("addresses or networks");
});
