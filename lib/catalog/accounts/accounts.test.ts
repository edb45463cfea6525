import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { editWhitelist } from "@/lib/agents/grants";
import { updateAgent } from "@/lib/agents/manage-agents";
import { rotateKey } from "@/lib/audit/rotate-key";
import { setUserDisabled } from "@/lib/auth/manage-users";
import { openSession } from "@/lib/auth/sign-in";
import { backUp } from "@/lib/backup/backup";
import { restore } from "@/lib/backup/restore";
import { MINUTE, SECOND } from "@/lib/core/clock";
import { answerConsent, askConsent } from "@/lib/oauth/consent";
import { applyChange } from "@/lib/records/change";
import { openContext } from "@/lib/runtime/context";
import { tryTool } from "@/lib/trial/try-tool";
import { TestClock } from "@/test/clock";
import { createEmptyDatabase } from "@/test/database";
import { MASTER_KEY, startGate } from "@/test/gate";
import { buildGateProgram, startGateProcess } from "@/test/gate-process";
import { connectClient } from "@/test/mcp-clients";
import { signInClient } from "@/test/oauth-client";
import { CLIENT } from "@/test/people";
import { dumpDatabase, eventually, getCall, textOf } from "@/test/scene";
import { addSignedIn } from "@/test/sessions";
import { temporaryFolder } from "@/test/temporary-folder";
import { documentOf } from "@/test/upstreams/api";
import { logInAt, OAUTH_CLIENT, startProtectedUpstream, TOKEN_SECONDS } from "@/test/upstreams/oauth";
import { updateSource } from "../manage-sources";
import { disconnectAccount, listOwnAccounts } from "./manage";
import { finishSignIn, startSignIn } from "./sign-in";
import { openGrant } from "./store";

const NOT_CONNECTED = "ACCOUNT_NOT_CONNECTED";

/** A source `app`, whose settings `settingsOf` makes for the running upstream. */
async function startScene(settingsOf) {
  const gate = await startGate({ clock: new TestClock() });
  const upstream = await startProtectedUpstream([`${gate.url}/oauth/callback/app`]);
  onTestFinished(upstream.stop);
  const settings = settingsOf(upstream);
  const sourceId = await gate.addSource("app", settings);

  async function logIn(viewer, login, personal = true) {
    const back = await logInAt(await startSignIn(gate.context, viewer, { sourceId, personal }), login);
    return { source: "app", ...Object.fromEntries(back.searchParams) };
  }
  return {
    ...{ gate, upstream, settings, sourceId, logIn },
    admin: await addSignedIn(gate, "ada", "admin"),
    connect: async (viewer, login, personal) =>
      finishSignIn(gate.context, viewer, await logIn(viewer, login, personal)),
    expireTokens: () => gate.clock.skip(TOKEN_SECONDS * SECOND),
    async addOwner(name) {
      const viewer = await addSignedIn(gate, name, "member");
      return { viewer, ...(await gate.addAgent(name, ["app__*"], { ownerId: viewer.actor.id })) };
    },
  };
}

const mcpWith = (accounts) => (upstream) => ({
  kind: "mcp",
  url: upstream.url,
  auth: { type: "oauthCode", accounts },
});

const apiWith = (accounts) => (upstream) => ({
  kind: "openapi",
  url: `${upstream.origin}/api`,
  document: documentOf({ "/notes": { get: { operationId: "get" }, delete: { operationId: "drop" } } }),
  auth: {
    type: "oauthCode",
    accounts,
    authorizationUrl: `${upstream.authority.issuer}/auth`,
    tokenUrl: `${upstream.authority.issuer}/token`,
    scopes: ["notes", "offline_access"],
    ...OAUTH_CLIENT,
  },
});

const answerOf = (outcome) => JSON.parse(textOf(outcome));

test("a shared account is discovered, registered and connected, and refreshed once for two replicas", async () => {
  const { gate, upstream, sourceId, admin, connect, expireTokens } = await startScene(mcpWith("shared"));
  const { authority } = upstream;
  const replica = await startGate({ databaseUrl: gate.databaseUrl, clock: gate.clock });
  const { token } = await gate.addAgent("bot", ["app__*"]);
  const get = (at = gate) => at.call(token, "app__get");
  expect(await gate.context.sources.checkNow(sourceId)).toMatchObject({ code: NOT_CONNECTED });

  const registered = once(authority.provider, "registration_create.success");
  await connect(admin, "service", false);
  expect((await registered)[1].applicationType).toBe("native");
  await replica.context.snapshots.refresh();
  expect(answerOf(await get(replica))).toEqual({ account: "service", echo: "[hidden]" });

  for (const refreshes of [1, 2]) {
    expireTokens();
    const outcomes = await Promise.all([gate, replica, gate, replica, gate, replica].map((at) => get(at)));
    expect(outcomes.map(({ status }) => status)).toEqual(Array(6).fill("done"));
    expect(authority.refreshes).toBe(refreshes);
  }

  upstream.refuseLastToken();
  const sent = upstream.calls().length;
  expect(await gate.call(token, "app__put")).toMatchObject({ status: "failed", code: "TOKEN_REFUSED" });
  expect(upstream.calls()).toHaveLength(sent + 1);
  expect((await gate.call(token, "app__put")).status).toBe("done");
  // The replica still holds the refused token. It repeats the read with the one that the other has saved.
  expect((await get(replica)).status).toBe("done");
  expect(authority.refreshes).toBe(3);

  await upstream.revokeLastGrant();
  expireTokens();
  const refused = await get();
  expect(refused.code).toBe(NOT_CONNECTED);
  expect(refused.message).toContain(`${gate.url}/catalog/sources/${sourceId}`);
  await connect(admin, "second", false);
  expect(answerOf(await get()).account).toBe("second");

  const kept = (await dumpDatabase(gate)) + gate.logged + replica.logged;
  expect(authority.issued).toHaveLength(10);
  expect(authority.issued.filter((secret) => kept.includes(secret))).toEqual([]);
});

test("an account outlives a restore and a rotation, and a sign-in that was under way does not", async () => {
  const { gate, upstream, admin, connect, logIn, expireTokens } = await startScene(mcpWith("shared"));
  const { token } = await gate.addAgent("bot", ["app__*"]);
  await connect(admin, "service", false);
  await logIn(admin, "another", false);
  const { clock } = gate;
  const file = join(temporaryFolder(), "backup");
  const job = { file, secret: MASTER_KEY, now: new Date(clock.now()), onRows() {} };
  await backUp({ ...job, databaseUrl: gate.databaseUrl });
  await gate.stop();

  const databaseUrl = await createEmptyDatabase();
  await restore({ ...job, databaseUrl });
  const command = await openContext({ databaseUrl, secret: MASTER_KEY, site: gate.context.site, clock });
  onTestFinished(command.close);
  expect(await command.db.sourceSignIn.count()).toBe(0);
  const secret = `new ${MASTER_KEY}`;
  // The restore's own connection may take a moment to end.
  await eventually(() => rotateKey(command, secret));

  const after = await startGate({ databaseUrl, clock, secret });
  expireTokens();
  await eventually(async () => expect(answerOf(await after.call(token, "app__get")).account).toBe("service"));
  expect(upstream.authority.refreshes).toBe(1);
  const renewed = await after.context.db.sourceAccount.findFirst();
  expect(() => openGrant(command.keys, renewed)).toThrow("cannot be decrypted");
});

test("each person's calls use their own account and MCP session, and nobody else's", async () => {
  const { gate, upstream, sourceId, admin, connect, addOwner } = await startScene(mcpWith("perUser"));
  const [ann, bob] = [await addOwner("ann"), await addOwner("bob")];
  const get = ({ token }) => gate.call(token, "app__get");
  await expect(connect(ann.viewer, "ann")).rejects.toThrow("An admin must connect");
  await expect(connect(ann.viewer, "ann", false)).rejects.toMatchObject({ code: "FORBIDDEN" });
  await connect(admin, "lister", false);
  await connect(ann.viewer, "ann");

  const refused = await gate.call(bob.token, "app__drop", {}, { waitSeconds: 0 });
  expect(refused).toMatchObject({ status: "denied", code: NOT_CONNECTED });
  expect(refused.message).toMatch(new RegExp(`${gate.url}/account#sources$`));
  const run = (await gate.request("/api/v1/runs", { token: ann.token, body: { subject: "ann@example.com" } }))
    .body;
  expect((await get(run)).code).toBe(NOT_CONNECTED);
  expect((await get(await gate.addAgent("nobodys", ["app__*"]))).code).toBe(NOT_CONNECTED);
  expect(upstream.calls()).toEqual([]);

  await connect(bob.viewer, "bob");
  const answers = (await Promise.all([ann, bob, ann, bob].map(get))).map(answerOf);
  expect(answers).toEqual(["ann", "bob", "ann", "bob"].map((account) => ({ account, echo: "[hidden]" })));
  const inSession = upstream.seen.filter(({ headers }) => headers["mcp-session-id"]);
  expect(new Set(inSession.map(({ headers }) => headers["mcp-session-id"])).size).toBe(3);
  expect(new Set(inSession.map(({ headers, account }) => headers["mcp-session-id"] + account)).size).toBe(3);

  const editor = await signInClient(`${gate.url}/api/mcp`, {
    async visit({ searchParams }) {
      const { ticket } = await askConsent(gate.context, bob.viewer, Object.fromEntries(searchParams));
      return answerConsent(gate.context, bob.viewer, { ticket, allow: true });
    },
  });
  onTestFinished(editor.close);
  const { id: agentId } = await gate.context.db.agent.findFirst({ where: { personal: true } });
  await gate.change((change) => editWhitelist(change, { holder: { agentId }, add: ["app__*"] }));
  const result = await editor.client.callTool({ name: "app__get", arguments: {} });
  expect(answerOf({ result }).account).toBe("bob");
  expect(JSON.stringify(upstream.seen)).not.toContain(editor.saved.tokens.access_token);

  const toolId = gate.context.snapshots.latest.toolsByName.tool.get("app__get").id;
  const trial = await tryTool(gate.context, admin.actor, { toolId, agentId: ann.id, arguments: "{}" });
  expect(trial.code).toBe(NOT_CONNECTED);

  const held = await gate.call(ann.token, "app__drop", { m: 1 }, { waitSeconds: 0 });
  await gate.decide(held.approvalId, "approve");
  expect(answerOf(await getCall(gate, ann.token, held.id, 10)).account).toBe("ann");

  const handedOver = await gate.call(ann.token, "app__drop", { m: 2 }, { waitSeconds: 0 });
  await gate.change((change) => updateAgent(change, { id: ann.id, ownerId: bob.viewer.actor.id }));
  await gate.decide(handedOver.approvalId, "approve");
  expect((await getCall(gate, ann.token, handedOver.id, 10)).code).toBe(NOT_CONNECTED);

  await applyChange(gate.context, bob.viewer.actor, (change) =>
    disconnectAccount(change, { sourceId, personal: true }),
  );
  expect((await get(bob)).code).toBe(NOT_CONNECTED);
  await gate.change((change) => setUserDisabled(change, { id: ann.viewer.actor.id, disabled: true }));
  expect(await gate.context.db.sourceAccount.findMany()).toMatchObject([{ userId: null }]);
});

test("a person's account at an API survives an outage, but not a refusal or a move of the source", async () => {
  const { gate, upstream, settings, sourceId, connect, addOwner, expireTokens } = await startScene(
    apiWith("perUser"),
  );
  const ann = await addOwner("ann");
  const get = () => gate.call(ann.token, "app__get");
  const status = async () => (await listOwnAccounts(gate.context, ann.viewer.actor))[0].status;
  const update = (fields) =>
    gate.change((change) => updateSource(change, { id: sourceId, settings: { ...settings, ...fields } }));
  await connect(ann.viewer, "ann");
  expect(answerOf(await get())).toEqual({ account: "ann", echo: "[hidden]" });

  expireTokens();
  upstream.authority.isDown = true;
  expect((await get()).code).toBe("SOURCE_UNAVAILABLE");
  upstream.authority.isDown = false;
  await update({ auth: { ...settings.auth, clientSecret: "a mistyped secret" } });
  expect((await get()).code).toBe("SOURCE_UNAVAILABLE");
  await update({});
  expect((await get()).status).toBe("done");

  upstream.refuseLastToken();
  const sent = upstream.calls().length;
  const held = await gate.call(ann.token, "app__drop", {}, { waitSeconds: 0 });
  await gate.decide(held.approvalId, "approve");
  expect((await getCall(gate, ann.token, held.id, 10)).status).toBe("failed");
  expect(upstream.calls()).toHaveLength(sent + 1);
  expect((await get()).status).toBe("done");

  await upstream.revokeLastGrant();
  expireTokens();
  expect(await get()).toMatchObject({
    code: NOT_CONNECTED,
    message: expect.stringContaining("/account#sources"),
  });
  expect(await status()).toBe("lapsed");

  await connect(ann.viewer, "ann");
  expect(await status()).toBe("connected");
  await update({ url: `${upstream.origin}/moved` });
  expect(await status()).toBe("none");
});

test("a replica that is killed while it refreshes holds the others up only until its lease ends", async () => {
  const { gate, upstream, connect, addOwner } = await startScene(apiWith("perUser"));
  const { authority } = upstream;
  const [ann, bob] = [await addOwner("ann"), await addOwner("bob")];
  const get = ({ token }, at = gate) => at.call(token, "app__get");
  await connect(ann.viewer, "ann");
  await connect(bob.viewer, "bob");
  const doomed = await startGateProcess(gate.databaseUrl, await buildGateProgram());

  /** Resolves once the replica is waiting for an answer that never comes. */
  async function stallRefresh(owner, { isRotated }) {
    expect((await get(owner)).status).toBe("done");
    upstream.refuseLastToken();
    await new Promise((stalled) => {
      authority.aroundTokens = async (issue) => {
        if (isRotated) await issue();
        await new Promise(stalled);
      };
      get(owner, doomed).catch(() => {});
    });
  }
  await stallRefresh(ann, { isRotated: false });
  await stallRefresh(bob, { isRotated: true });
  await doomed.kill();

  const askedAt = [];
  authority.aroundTokens = (issue) => askedAt.push(gate.clock.now()) && issue();
  const leases = await gate.context.db.sourceAccount.findMany({ where: { leasedUntil: { not: null } } });
  expect(leases).toHaveLength(2);
  const firstEnd = Math.min(...leases.map(({ leasedUntil }) => leasedUntil.getTime()));
  expect(firstEnd - gate.clock.now()).toBeLessThanOrEqual(MINUTE);
  gate.clock.skip(firstEnd - gate.clock.now() - SECOND / 2);

  const outcomes = await Promise.all([ann, ann, bob].map((owner) => get(owner)));
  expect(outcomes).toMatchObject([{ status: "done" }, { status: "done" }, { code: NOT_CONNECTED }]);
  expect(askedAt.map((time) => time > firstEnd)).toEqual([true, true]);
  await connect(bob.viewer, "bob");
  expect(answerOf(await get(bob)).account).toBe("bob");
});

test("a sign-in is finished only once, in time, by its own person, with its own server's answer", async () => {
  const { gate, admin, logIn } = await startScene(mcpWith("shared"));
  const other = await addSignedIn(gate, "other", "admin");
  const finish = (answer, viewer = admin) => finishSignIn(gate.context, viewer, answer);
  const fresh = () => logIn(admin, "service", false);

  for (const change of [{ iss: "https://other.example" }, { iss: undefined }, { source: "other" }])
    await expect(finish({ ...(await fresh()), ...change })).rejects.toThrow("another authorization server");
  await expect(finish({ ...(await fresh()), code: "wrong" })).rejects.toThrow("invalid_grant");
  await expect(finish({ ...(await fresh()), code: undefined, error: "access_denied" })).rejects.toThrow(
    "access_denied",
  );
  const late = await fresh();
  gate.clock.skip(11 * MINUTE);
  await expect(finish(late)).rejects.toThrow("has expired");

  const answer = await fresh();
  await expect(finish(answer, other)).rejects.toThrow("not started by you");
  expect(await gate.context.db.sourceAccount.count()).toBe(0);
  const user = await gate.context.db.user.findUnique({ where: { id: admin.actor.id } });
  const underOtherName = await openSession(gate.context, user, CLIENT);
  await finish(answer, { ...admin, sessionId: underOtherName });
  await expect(finish(answer)).rejects.toThrow("already used");
});

test("an MCP source takes client credentials, and no upstream gets a caller's token or headers", async () => {
  const { gate, upstream } = await startScene(({ url, authority }) => ({
    kind: "mcp",
    url,
    auth: { type: "oauth", tokenUrl: `${authority.issuer}/token`, scopes: ["notes"], ...OAUTH_CLIENT },
  }));
  await gate.addSource("open", { kind: "http", url: `${upstream.origin}/api` });
  const { token } = await gate.addAgent("bot", ["app__*", "open__*"]);
  const headers = { cookie: "session=callers-own", "x-api-key": "callers-own" };
  const withHeaders = (url, init) =>
    fetch(url, { ...init, headers: { ...Object.fromEntries(new Headers(init.headers)), ...headers } });
  const client = await connectClient(gate.url, token, { fetch: withHeaders });
  onTestFinished(() => client.close());

  for (const name of ["app__get", "open__call"]) {
    await gate.call(token, name, {}, { headers });
    await client.client.callTool({ name, arguments: {} });
  }
  expect(upstream.calls().map(({ account }) => account)).toEqual([
    "gatehouse",
    "gatehouse",
    undefined,
    undefined,
  ]);
  expect(JSON.stringify(upstream.seen)).not.toMatch(new RegExp(`callers-own|${token}`));
});
