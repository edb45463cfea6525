import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { isOwnResource } from "@/lib/auth/mcp-resource";
import { fetchPublicJson, isPublicAddress } from "./public-fetch";
import { destinationOf, isRegistered, isSafeRedirectUri } from "./redirect-uris";

test("only addresses of the public internet count as public", () => {
  const IPV4 = [
    "0.0.0.0",
    "127.0.0.2",
    "10.1.2.3",
    "172.16.0.1",
    "192.168.1.1",
    "169.254.1.1",
    "100.64.0.1",
    "224.0.0.1",
  ];
  const IPV6 = [
    "::",
    "::1",
    "fe80::1",
    "fd00::1",
    "::ffff:a00:1",
    "::a00:1",
    "64:ff9b::a00:1",
    "2002:a00:1::",
    "2001::1",
  ];
  expect([...IPV4, ...IPV6].filter(isPublicAddress)).toEqual([]);
  expect(["93.184.215.14", "2606:2800:21f::1"].every(isPublicAddress)).toBe(true);
});

test("a document is fetched from no private address, through no redirect, and only if it is small", async () => {
  const answers = {
    "/small": [200, "{}"],
    "/large": [200, `"${"a".repeat(20_000)}"`],
    "/moved": [302, "{}"],
  };
  let connections = 0;
  const server = createServer(({ url }, response) => {
    const [status, body] = answers[url];
    response.writeHead(status, { location: "/small" }).end(body);
  }).on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const at = (host, path) => new URL(`http://${host}:${server.address().port}${path}`);

  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    await expect(fetchPublicJson(at(host, "/small"))).rejects.toThrow("not public");
  }
  expect(connections).toBe(0);

  const allowAll = () => true;
  expect(await fetchPublicJson(at("localhost", "/small"), allowAll)).toEqual({});
  await expect(fetchPublicJson(at("127.0.0.1", "/moved"), allowAll)).rejects.toThrow("HTTP 302");
  await expect(fetchPublicJson(at("127.0.0.1", "/large"), allowAll)).rejects.toThrow("max size");
});

test("a redirect URI is safe, and matches exactly but for a loopback port", () => {
  expect(
    ["https://a.example/cb", "http://[::1]:1/cb", "cursor://a/cb", "com.example.app:/cb"].every(
      isSafeRedirectUri,
    ),
  ).toBe(true);
  const unsafe = [
    "http://a.example/",
    "JavaScript:a()",
    " javascript:a()",
    "data:,a",
    "https://a.example/#",
    "https://a@b.example/",
    "/cb",
    "x-safari-https://a.example/cb",
    "microsoft-edge:HTTPS://a.example/cb",
    "googlechromes://a.example/cb",
    "web+mail:cb",
  ];
  expect(unsafe.filter(isSafeRedirectUri)).toEqual([]);
  expect(destinationOf("viewer://a.example/cb").destination).toBe("viewer://a.example");

  const registered = ["http://localhost/cb", "http://[::1]:1/cb", "https://a.example/cb"];
  expect(
    ["http://localhost:8123/cb", "http://[::1]:2/cb"].every((uri) => isRegistered(uri, registered)),
  ).toBe(true);
  const others = [
    "http://localhost:1/cb2",
    "http://localhost:1@b.example/cb",
    "https://a.example:8443/cb",
    "https://a.example/cb/",
  ];
  expect(others.filter((uri) => isRegistered(uri, registered))).toEqual([]);
});

test("on one's own machine, the resource has both its names", () => {
  expect(isOwnResource({ url: "http://127.0.0.1:3000" }, "http://localhost:3000/api/mcp")).toBe(true);
  expect(isOwnResource({ url: "http://127.0.0.1:3000" }, "http://localhost:3001/api/mcp")).toBe(false);
  expect(isOwnResource({ url: "https://gate.test" }, "https://GATE.test/api/mcp/")).toBe(true);
  expect(isOwnResource({ url: "https://gate.test" }, "https://localhost/api/mcp")).toBe(false);
});
