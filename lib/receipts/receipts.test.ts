import { createHash, createPublicKey, generateKeyPairSync, verify } from "node:crypto";
import { build } from "esbuild";
import { decodeJwt, decodeProtectedHeader, SignJWT } from "jose";
import { describe, expect, test } from "vitest";
import { decideApproval } from "@/lib/approvals/decide";
import { MINUTE } from "@/lib/core/clock";
import { packageRoot } from "@/lib/core/package-root";
import { parseJson } from "@/lib/json/parse";
import { addPerson, largeAmounts } from "@/test/approvers";
import { startGate } from "@/test/gate";
import { responseTo, wire } from "@/test/mcp-scene";
import { addRules } from "@/test/policy";
import { dumpDatabase, getCall, startScene, textOf } from "@/test/scene";
import { tool } from "@/test/tools";
import { documentOf, reply, startApi } from "@/test/upstreams/api";
import { openSource } from "@/test/upstreams/harness";
import { startUnrulyServer } from "@/test/upstreams/unruly-http";
import { RECEIPT_HEADER, RECEIPT_META_KEY } from "./format";
import { Receipts } from "./sign";
import { receiptKeys, verifyReceipt } from "./verify";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const NO_WAIT = { waitSeconds: 0 };

async function approved(gate, token, name, args, fields?) {
  const { id, approvalId } = await gate.call(token, name, args, NO_WAIT);
  expect((await gate.decide(approvalId, "approve", fields)).status).toBe(200);
  return getCall(gate, token, id, 15);
}

/** An MCP source whose tools act only on a good receipt, and answer with everything that they were sent. */
async function startGuardedScene() {
  const received = [];
  const inputSchema = { type: "object", properties: { amount: {}, m: {} } };
  async function run(_args, { params }) {
    const receipt = params._meta[RECEIPT_META_KEY];
    const mcp = { method: "tools/call", params };
    const claims = await verifyReceipt(receipt, { keys, source: "app", mcp });
    received.push({ receipt, claims, mcp });
    return {
      content: [{ type: "text", text: `${receipt} ${btoa(receipt)} ${receipt.split(".")[2]}` }],
      _meta: params._meta,
    };
  }
  const scene = await startScene([
    tool("put", "write", { run, inputSchema }),
    tool("drop", "destructive", { run, inputSchema }),
  ]);
  const keys = receiptKeys(scene.gate.url);
  return { ...scene, received, keys };
}

describe("an MCP source", () => {
  test("gets a receipt that names the call, its exact arguments and its quorum", async () => {
    const { gate, agent, token, received } = await startGuardedScene();
    await addRules(gate, largeAmounts({ quorum: 2 }));
    const people = [await addPerson(gate, "ann"), await addPerson(gate, "bob")];
    const args = parseJson('{"m":["é",1.50,1E3,12345678901234567891],"amount":900}');
    const { id, approvalId } = await gate.call(token, "app__put", args, NO_WAIT);
    for (const person of people)
      await decideApproval(gate.context, person, approvalId, { decision: "approve" });

    expect((await getCall(gate, token, id, 15)).status).toBe("done");
    const [{ claims }] = received;
    expect(claims).toEqual({
      iss: gate.url,
      aud: "app",
      sub: agent.id,
      jti: id,
      iat: expect.any(Number),
      exp: claims.iat + 60,
      method: "tools/call",
      tool: "put",
      args_sha256: sha256('{"amount":900,"m":["é",1.5,1000,12345678901234567891]}'),
      approvers: people.map((person) => person.id).sort(),
    });
  });

  test("gets one for an edit and for a standing approval", async () => {
    const { gate, token, received } = await startGuardedScene();
    await approved(gate, token, "app__drop", { m: "a" }, { arguments: { m: "b" } });
    expect(received[0].claims.args_sha256).toBe(sha256('{"m":"b"}'));

    await approved(gate, token, "app__drop", { m: "c" }, { standing: { uses: 2 } });
    expect((await gate.call(token, "app__drop", { m: "c" }, NO_WAIT)).status).toBe("done");
    const [standing] = (await gate.admin("standing-approvals")).body.items;
    expect(received[2].claims).toMatchObject({
      standing: standing.id,
      approvers: received[1].claims.approvers,
    });
  });

  test("cannot show it to the agent, and gets none from the agent", async () => {
    const { gate, token, received } = await startGuardedScene();
    const outcome = await approved(gate, token, "app__drop", {});
    const [{ receipt }] = received;
    expect(textOf(outcome)).toBe("[hidden] [hidden] [hidden]");
    expect(JSON.stringify(outcome) + (await dumpDatabase(gate))).not.toContain(receipt.split(".")[2]);

    const { error } = await responseTo(
      wire(gate, token).call("app__put", {}, { _meta: { [RECEIPT_META_KEY]: receipt } }),
    );
    expect(error.message).toBe("The request has no receipt.");
  });

  test("cannot show it in a later call's result either", async () => {
    const { gate, token, received } = await startGuardedScene();
    await approved(gate, token, "app__drop", {});
    const [{ receipt }] = received;
    await gate.addScriptedSource("logs", [tool("tail", "read", { run: () => `got ${receipt}` })], {
      content: "code",
    });
    const reader = await gate.addAgent("reader", ["logs__*"]);

    const text = textOf(await gate.call(reader.token, "logs__tail"));
    expect(text).toMatch(/^got /);
    for (const part of receipt.split(".").slice(1)) expect(text).not.toContain(part.slice(0, 20));
  });

  test("can tell a forged, expired or re-aimed receipt", async () => {
    const { gate, token, received, keys } = await startGuardedScene();
    await approved(gate, token, "app__drop", { m: "a" });
    const [{ receipt, claims, mcp }] = received;
    const check = (changes, given = receipt) =>
      verifyReceipt(given, { keys, source: "app", mcp, ...changes });
    const withParams = (params) => ({ mcp: { ...mcp, params: { ...mcp.params, ...params } } });

    const forged = await new SignJWT(claims)
      .setProtectedHeader(decodeProtectedHeader(receipt))
      .sign(generateKeyPairSync("ed25519").privateKey);
    await expect(check({}, forged)).rejects.toThrow("signature");
    await expect(check({ now: new Date(Date.now() + 2 * MINUTE) })).rejects.toThrow('"exp"');
    await expect(check({ source: "other" })).rejects.toThrow('"aud"');
    await expect(check({ source: undefined })).rejects.toThrow("source");
    await expect(check(withParams({ name: "put" }))).rejects.toThrow("tool");
    await expect(check(withParams({ arguments: { m: "b" } }))).rejects.toThrow("args_sha256");
    await expect(check({ mcp: { ...mcp, method: "prompts/get" } })).rejects.toThrow("method");
    await expect(check({ keys: receiptKeys((await startGate()).url) })).rejects.toThrow("no applicable key");

    const replica = await startGate({ databaseUrl: gate.databaseUrl });
    const [jwk] = (await replica.request("/.well-known/jwks.json")).body.keys;
    expect(Object.keys(jwk).sort()).toEqual(["alg", "crv", "kid", "kty", "use", "x"]);
    const [header, payload, signature] = receipt.split(".");
    const key = createPublicKey({ key: jwk, format: "jwk" });
    expect(verify(null, Buffer.from(`${header}.${payload}`), key, Buffer.from(signature, "base64url"))).toBe(
      true,
    );
  });
});

test("each round of a modern call carries a receipt that is still good", async () => {
  const gate = await startGate();
  const receipts = new Receipts(gate.context, {
    aud: "app",
    sub: "agent",
    jti: "call",
    tool: "pay",
    approvers: [],
  });
  const replies = [
    { resultType: "input_required", inputRequests: { roots: { method: "roots/list" } } },
    { content: [] },
  ];
  const server = await startUnrulyServer({ "tools/call": () => replies.shift() }, "modern");
  const { connection } = await openSource({ url: server.url });

  async function ask() {
    gate.clock.advance(5 * MINUTE);
    return { roots: { roots: [] } };
  }
  const offer = { kind: "tool", name: "pay", definition: {} };
  await connection.call({
    offer,
    arguments: { sum: 1 },
    receipts,
    channel: { capabilities: { roots: {} }, ask },
  });

  const expected = { keys: receiptKeys(gate.url), source: "app", now: new Date(gate.clock.now()) };
  const check = (mcp) => verifyReceipt(mcp.params._meta[RECEIPT_META_KEY], { ...expected, mcp });
  const [first, second] = server.received("tools/call");
  await expect(check(first)).rejects.toThrow('"exp"');
  expect((await check(second)).jti).toBe("call");
});

test("an API gets a receipt for its very request, in a header that no argument can fill", async () => {
  const gate = await startGate();
  const keys = receiptKeys(gate.url);
  const api = await startApi(({ method, url, headers, bytes }, response) =>
    verifyReceipt(headers[RECEIPT_HEADER], { keys, source: "shop", http: { method, url, body: bytes } }).then(
      () => reply(response, 200, JSON.stringify({ echo: headers[RECEIPT_HEADER] })),
      () => reply(response, 403),
    ),
  );
  const operation = (operationId) => ({
    operationId,
    parameters: [
      { name: "id", in: "path", required: true, schema: { type: "string" } },
      { name: "why", in: "query", schema: { type: "string" } },
      { name: "Gatehouse-Receipt", in: "header", schema: { type: "string" } },
    ],
    requestBody: {
      content: { "application/json": { schema: { type: "object", properties: { note: {} } } } },
    },
  });
  const document = documentOf({
    "/orders/{id}": { delete: operation("cancel"), post: operation("annotate") },
  });
  await gate.addSource("shop", { kind: "openapi", url: api.origin, document });
  const { token } = await gate.addAgent("bot", ["shop__*"]);
  expect(JSON.stringify((await gate.request("/api/v1/tools", { token })).body)).not.toMatch(/receipt/i);

  const outcome = await approved(gate, token, "shop__cancel", { id: "7", why: "too late", note: "é" });
  expect([outcome.status, textOf(outcome)]).toEqual(["done", '{"echo":"[hidden]"}']);
  const { method, url, headers, body } = api.seen.at(-1);
  const receipt = headers[RECEIPT_HEADER];
  expect(decodeJwt(receipt)).toMatchObject({
    tool: "cancel",
    method: "DELETE",
    url_sha256: sha256("/orders/7?why=too%20late"),
    body_sha256: sha256('{"note":"é"}'),
  });

  const replay = async (changes) => {
    const request = { method, url, body, ...changes };
    return (
      await fetch(new URL(request.url, api.origin), { ...request, headers: { [RECEIPT_HEADER]: receipt } })
    ).status;
  };
  const changes = [{}, { method: "POST" }, { url: "/orders/8?why=too%20late" }, { body: "{}" }];
  expect(await Promise.all(changes.map(replay))).toEqual([200, 403, 403, 403]);

  await gate.call(token, "shop__annotate", { id: "7" });
  expect(api.seen.at(-1)).toMatchObject({ method: "POST", url: "/orders/7" });
  expect(api.seen.at(-1).headers).not.toHaveProperty(RECEIPT_HEADER);
});

test("the verifier loads nothing of the server", async () => {
  const options = {
    absWorkingDir: packageRoot(),
    bundle: true,
    platform: "node",
    write: false,
    metafile: true,
  };
  const { metafile } = await build({
    ...options,
    entryPoints: ["lib/receipts/verify.ts"],
    external: ["jose"],
  });
  expect(
    Object.keys(metafile.inputs)
      .filter((path) => !path.startsWith("lib/json/"))
      .sort(),
  ).toEqual(["lib/receipts/format.ts", "lib/receipts/verify.ts"]);
});
