import { expect, test } from "vitest";
import { TestClock } from "@/test/clock";
import { reply, startApi } from "@/test/upstreams/api";
import { requestTo } from "../http/transport";
import { sourceSettingsSchema } from "../settings";
import { discoverServer } from "./discover";
import { Reach } from "./reach";

const AUTH = { type: "oauthCode", accounts: "shared", clientId: "gatehouse" };

/** Answers from a table, and asks no resolver. */
const resolverOf = (table) => (name, _options, done) =>
  done(
    null,
    table[name].map((address) => ({ address, family: 4 })),
  );

test("a trail that has been to a public address refuses private ones, written out or looked up", () => {
  const table = { outside: ["93.184.215.14"], inside: ["10.0.0.1"], both: ["10.0.0.1", "93.184.215.14"] };
  const reach = new Reach(false, resolverOf(table));
  function lookUp(name) {
    let answer: unknown;
    reach.lookup(name, { all: true }, (error, found) => {
      answer = error?.message ?? found.map(({ address }) => address);
    });
    return answer;
  }

  expect(lookUp("inside")).toEqual(["10.0.0.1"]);
  reach.admit(new URL("http://127.0.0.1"));
  expect(lookUp("outside")).toEqual(["93.184.215.14"]);
  expect(lookUp("inside")).toContain("private address");
  expect(lookUp("both")).toEqual(["93.184.215.14"]);
  for (const host of ["127.0.0.1", "0x7f.1", "[::1]", "[::ffff:10.0.0.1]", "localhost"])
    expect(() => reach.admit(new URL(`https://${host}`))).toThrow("private address");

  const literal = new Reach();
  literal.admit(new URL("https://93.184.215.14"));
  expect(literal.publicOnly).toBe(true);
});

test("the guard applies to the connection itself", async () => {
  const { port, seen } = await startApi();
  const fetchWith = (publicOnly) =>
    new Reach(publicOnly, resolverOf({ "own.test": ["127.0.0.1"] })).travel(new TestClock(), (transport) =>
      transport.fetch(requestTo(`http://own.test:${port}`), { maxBytes: 100 }),
    );
  await expect(fetchWith(true)).rejects.toThrow("private address");
  expect(seen).toEqual([]);
  expect((await fetchWith(false)).status).toBe(200);
});

test.each([
  [{ resource: { resource: "https://other.example/mcp" } }, "describes another server"],
  [{ issuer: { issuer: "https://other.example" } }, "names another issuer"],
  [{ issuer: { code_challenge_methods_supported: ["plain"] } }, "PKCE"],
  [{ issuer: { authorization_endpoint: "ftp://127.0.0.1/auth" } }, "not https"],
])("unusable metadata is refused with its cause: %j", async (faults, cause) => {
  const { origin, url } = await startApi(({ url: path }, response) => {
    const documents = {
      "/.well-known/oauth-protected-resource/mcp": {
        resource: url,
        authorization_servers: [origin],
        ...faults.resource,
      },
      "/.well-known/oauth-authorization-server": {
        issuer: origin,
        authorization_endpoint: `${origin}/auth`,
        token_endpoint: `${origin}/token`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        ...faults.issuer,
      },
    };
    reply(response, documents[path] ? 200 : 401, JSON.stringify(documents[path]));
  });
  await expect(discoverServer(new TestClock(), AUTH, { url, redirectUri: origin })).rejects.toThrow(cause);
});

test.each([
  [{ kind: "mcp", url: "https://a.example", auth: { ...AUTH, clientSecret: "secret" } }, "auth.issuer"],
  [{ kind: "mcp", url: "https://a.example", auth: { type: "oauthCode" } }, "auth.accounts"],
  [{ kind: "mcp", command: ["node"], auth: AUTH }, "auth"],
  [
    {
      kind: "openapi",
      spec: "a.yaml",
      auth: { ...AUTH, authorizationUrl: "https://a.example", tokenUrl: "https://a.example" },
    },
    "url",
  ],
])("settings that leave open who gets a secret are refused: %j", (settings, path) => {
  expect(sourceSettingsSchema.safeParse(settings).error.issues.map((issue) => issue.path.join("."))).toEqual([
    path,
  ]);
});
