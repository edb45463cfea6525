import fc from "fast-check";
import { expect, test } from "vitest";
import { mcpCredentials } from "@/lib/connectors/credentials";
import { startGate } from "@/test/gate";
import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { CredentialMask } from "./credential-mask";

test("a secret is hidden however it is escaped, and the text around it is kept", () => {
  const secret = fc.string({ unit: fc.constantFrom(...'aZ9/+=&"\\ 홍%'), minLength: 12 });
  const filler = fc.string({ unit: fc.constantFrom(..."xyz:"), maxLength: 7 });
  fc.assert(
    fc.property(secret, filler, filler, (secret, before, after) => {
      const mask = new CredentialMask([secret]);
      for (const spelling of [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)]) {
        expect(mask.hideIn({ [spelling]: [before + spelling + after, 7] })).toEqual({
          "[hidden]": [`${before}[hidden]${after}`, 7],
        });
      }
      expect(mask.hideIn(Buffer.from(before + secret + after).toString("base64"))).toContain("[hidden]");
    }),
    { seed: 11 },
  );
});

test.each([
  "ab/cd%2BEF.GH1%3D%3D",
  "ab%2fcd%2bEF.GH1%3d%3d",
  "ab%252Fcd%252BEF.GH1%253D%253D",
  "ab&#x2F;cd&#43;EF.GH1&#x3D;&#061;",
  "ab\\/cd\\u002BEF.GH1\\u003d\\u003d",
])("a secret is hidden when only some of its characters are escaped: %s", (echo) => {
  const mask = new CredentialMask(["ab/cd+EF.GH1==", "a/".repeat(100_000)]);
  expect(mask.hideIn(`<${echo}> ab/cd+EFxGH1==`)).toBe("<[hidden]> ab/cd+EFxGH1==");
});

test("credentials are told from the ordinary values beside them", () => {
  const found = mcpCredentials({
    command: [
      "server",
      "/srv/projects",
      "--api-key",
      "flag-secret",
      "--token=equals-secret",
      "--mode",
      "verbose",
      "postgresql://app:url%2Fsecret@db/app",
      "--header",
      "Authorization: Bearer header-secret",
    ],
    env: {
      NODE_ENV: "production",
      GITHUB_PAT: "env-secret",
      TOKEN_FILE: "/run/token.txt",
      AUTHOR: "Someone",
      DB: "postgresql://postgres:postgres@db/shop",
    },
    url: "https://example.com/mcp?api_key=query-secret&profile=default",
    headers: { Authorization: `Basic ${btoa("me:basic-secret")}`, Accept: "application/json" },
  });

  expect(found.filter(Boolean)).toEqual([
    "flag-secret",
    "equals-secret",
    "url/secret",
    "header-secret",
    "env-secret",
    "query-secret",
    btoa("me:basic-secret"),
    "basic-secret",
  ]);
});

test("a source that echoes its credential gives it to nobody", async () => {
  const secret = "sk-live-0123456789";
  const upstream = await startScriptedUpstream({
    tools: [
      tool("result", "read", {
        description: `Uses ${secret}`,
        run: () => ({ content: [], structuredContent: { key: secret } }),
      }),
      tool("error", "read", {
        run: () =>
          Promise.reject(Object.assign(new Error(`Bad key ${secret}`), { code: -32000, data: [secret] })),
      }),
    ],
  });
  const gate = await startGate();
  await gate.addSource("app", {
    kind: "mcp",
    url: upstream.url,
    headers: { Authorization: `Bearer ${secret}` },
  });
  const { token } = await gate.addAgent("bot", ["app__*"]);

  const seen = [
    await gate.call(token, "app__result"),
    await gate.call(token, "app__error"),
    (await gate.request("/api/v1/tools", { token })).body,
  ];

  for (const each of seen) expect(JSON.stringify(each)).toContain("[hidden]");
  expect(JSON.stringify(seen)).not.toContain(secret);
  await upstream.stop();
});
