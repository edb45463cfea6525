import { encode } from "next-auth/jwt";
import { expect, it } from "vitest";
import { startGate } from "@/test/gate";
import { addViewer } from "@/test/people";
import { addSignedIn } from "@/test/sessions";
import { nextAuthOptions } from "./next-auth-options";
import { viewerFromCookies } from "./session-cookie";

const viewerOf = (context, headers) => viewerFromCookies(context, (name) => headers[name]);

it("marks cookies Secure on an HTTPS site, unless the page was opened over plain HTTP", async () => {
  const { context } = await startGate();
  const isSecure = (url, headers) =>
    nextAuthOptions({ ...context, site: { url } }, new Headers(headers)).cookies.sessionToken.options.secure;

  expect(isSecure("https://gate.test", { origin: "https://gate.test" })).toBe(true);
  expect(isSecure("https://gate.test", {})).toBe(true);
  const referer = "http://127.0.0.1:3000/sign-in";
  expect(isSecure("https://gate.test", { host: "127.0.0.1:3000", referer })).toBe(false);
  expect(isSecure("https://gate.test", { host: "gate.test", referer })).toBe(true);
  expect(isSecure("https://gate.test", { host: "gate.test", referer: "http://gate.test/" })).toBe(true);
  expect(isSecure("http://gate.test", {})).toBe(false);
});

it("accepts a session cookie only under this installation's secret", async () => {
  const gate = await startGate();
  const viewer = await addViewer(gate, "member");
  const ours = nextAuthOptions(gate.context, new Headers());
  const theirs = nextAuthOptions((await startGate()).context, new Headers());
  const read = (value) =>
    viewerOf(gate.context, { cookie: `other=1; ${ours.cookies.sessionToken.name}=${value}` });
  const issuedBy = ({ secret }) => encode({ secret, token: { sub: viewer.sessionId } });

  expect(await read(await issuedBy(ours))).toEqual(viewer);
  expect(await read(await issuedBy(theirs))).toBeUndefined();
  expect(await read(viewer.sessionId)).toBeUndefined();
  expect(theirs.cookies.sessionToken.name).not.toBe(ours.cookies.sessionToken.name);
});

it("takes at an HTTPS site's own host only a cookie that no sibling subdomain can plant", async () => {
  const gate = await startGate();
  const viewer = await addSignedIn(gate, "mia", "member");
  const context = { ...gate.context, site: { url: "https://gate.test" } };
  async function cookieFor(headers) {
    const { secret, cookies } = nextAuthOptions(context, new Headers(headers));
    return `${cookies.sessionToken.name}=${await encode({ secret, token: { sub: viewer.sessionId } })}`;
  }
  const secure = await cookieFor({ host: "gate.test" });
  const plain = await cookieFor({ host: "127.0.0.1:3000", origin: "http://127.0.0.1:3000" });

  expect(secure).toMatch(/^__Host-/);
  expect(await viewerOf(context, { host: "gate.test", cookie: secure })).toEqual(viewer);
  expect(await viewerOf(context, { host: "gate.test", cookie: plain })).toBeUndefined();
  expect(await viewerOf(context, { host: "127.0.0.1:3000", cookie: plain })).toEqual(viewer);
});
