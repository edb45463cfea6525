import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { issueToken, setAgentStatus } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { updateAgent } from "@/lib/agents/manage-agents";
import { createResetLink, setPersonDisabled, updatePerson } from "@/lib/agents/personal";
import { createTeam } from "@/lib/agents/teams";
import { endConnection, listConnections } from "@/lib/auth/connections";
import { setUserDisabled } from "@/lib/auth/manage-users";
import { exportConfig } from "@/lib/config/export";
import { adminTokenActor } from "@/lib/core/actor";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/clock";
import { authenticateConnection, isStillAuthenticated } from "@/lib/gate/authenticate";
import { applyChange } from "@/lib/records/change";
import { openContext } from "@/lib/runtime/context";
import { largeAmounts, startDesk } from "@/test/approvers";
import { TestClock } from "@/test/clock";
import { MASTER_KEY } from "@/test/gate";
import { CLIENT_KINDS } from "@/test/mcp-clients";
import { signInClient } from "@/test/oauth-client";
import { addSignedIn } from "@/test/sessions";
import { answerConsent, askConsent } from "./consent";

const REDIRECT = "https://editor.example.com/callback?tenant=1";
const VERIFIER = "v".repeat(43);
const DOCUMENT_URL = "https://editor.example.com/client.json";
const DOCUMENT = {
  client_id: DOCUMENT_URL,
  client_name: "Editor",
  redirect_uris: ["http://127.0.0.1/callback"],
};

/** A shop, and a signed-in person whose team has its tools. */
async function startOffice(role = "member", ...rules: object[]) {
  const desk = await startDesk(...rules);
  const { gate, context } = desk;
  const viewer = await addSignedIn(gate, "mia", role, ["finance"]);
  await gate.change(async (change) => {
    const { id: teamId } = await createTeam(change, { name: "support" });
    await editWhitelist(change, { holder: { teamId }, add: ["app__*"] });
    await updatePerson(change, { id: viewer.actor.id, teamId });
  });

  const post = (path: string, body) => gate.request(`/api/oauth/${path}`, { body });
  const form = (path: string, fields: object) => post(path, String(new URLSearchParams(fields)));
  const { client_id } = (await post("register", { client_name: "Editor", redirect_uris: [REDIRECT] })).body;
  const request = {
    response_type: "code",
    client_id,
    redirect_uri: REDIRECT,
    code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
    code_challenge_method: "S256",
  };
  const ask = (query = request, document = DOCUMENT) =>
    askConsent(context, viewer, query, async () => document);
  const consent = async (query?: object, allow = true) =>
    answerConsent(context, viewer, { ticket: (await ask(query)).ticket, allow });
  const newCode = async () => new URL(await consent()).searchParams.get("code");
  const redeem = async (code, fields = {}) =>
    (
      await form("token", {
        grant_type: "authorization_code",
        client_id,
        code,
        code_verifier: VERIFIER,
        ...fields,
      })
    ).body;

  return {
    ...desk,
    viewer,
    request,
    post,
    form,
    ask,
    consent,
    newCode,
    redeem,
    connect: async () => redeem(await newCode()),
    refresh: async ({ refresh_token }, fields = {}) =>
      (await form("token", { grant_type: "refresh_token", client_id, refresh_token, ...fields })).body,
    works: ({ access_token }) => authenticateConnection(context, access_token).then(Boolean, () => false),
    async signIn(options = {}) {
      const visit = (url) => consent(Object.fromEntries(url.searchParams));
      const client = await signInClient(`${gate.url}/api/mcp`, { visit, ...options });
      onTestFinished(client.close);
      return client;
    },
  };
}

test("official clients connect by URL, share one personal agent with the team's tools, and refresh by themselves", async () => {
  const { gate, context, viewer, signIn, ran } = await startOffice();
  const clients = [];
  for (const kind of CLIENT_KINDS) clients.push(await signIn({ kind }));
  clients.push(
    await signIn({ kind: "v1", clientMetadataUrl: DOCUMENT_URL }),
    await signIn({ clientMetadataUrl: DOCUMENT_URL }),
  );
  expect(clients.slice(-2).map(({ saved }) => saved.client.client_id)).toEqual([DOCUMENT_URL, DOCUMENT_URL]);

  gate.clock.skip(HOUR);
  for (const [amount, client] of clients.entries()) {
    const expired = client.saved.tokens.access_token;
    expect((await client.call("app__put", { amount })).isError).toBeFalsy();
    expect(client.saved.tokens.access_token).not.toBe(expired);
  }
  expect(ran()).toHaveLength(5);
  expect(await listConnections(context, viewer.actor, viewer.actor.id)).toHaveLength(5);
  expect(await context.db.agent.count({ where: { personal: true } })).toBe(1);
  expect((await exportConfig(context)).text).not.toContain("personal-");

  await gate.change((change) => updatePerson(change, { id: viewer.actor.id, teamId: null }));
  await expect(clients[0].call("app__put", { amount: 9 })).rejects.toThrow("TOOL_NOT_GRANTED");
});

test("an authorization request is checked before it is shown, and answered only by the session that saw it", async () => {
  const { gate, context, viewer, request, ask, consent, post } = await startOffice();
  expect(await ask()).toMatchObject({
    destination: "editor.example.com",
    team: "support",
    grants: ["app__*"],
  });
  for (const [field, value] of [
    ["response_type", "token"],
    ["code_challenge_method", "plain"],
    ["code_challenge", undefined],
    ["redirect_uri", "https://editor.example.com/callback"],
    ["resource", "https://other.example.com/api/mcp"],
    ["client_id", "unknown"],
    ["client_id", "http://editor.example.com/client.json"],
    ["client_id", "https://editor.example.com/a/../client.json"],
    ["client_id", "https://editor.example.com/another.json"],
  ]) {
    await expect(ask({ ...request, [field]: value })).rejects.toThrow(`${field}: `);
  }
  const script = { ...request, client_id: DOCUMENT_URL, redirect_uri: "javascript:alert(1)" };
  await expect(ask(script, { ...DOCUMENT, redirect_uris: [script.redirect_uri] })).rejects.toThrow(
    "redirect_uri: ",
  );

  const denied = new URL(await consent({ ...request, state: "a&b" }, false)).searchParams;
  expect(Object.fromEntries(denied)).toEqual({
    tenant: "1",
    error: "access_denied",
    state: "a&b",
    iss: gate.url,
  });
  const { ticket } = await ask();
  const other = await addSignedIn(gate, "eve", "admin");
  await expect(answerConsent(context, other, { ticket, allow: true })).rejects.toThrow("expired");
  gate.clock.skip(HOUR);
  await expect(answerConsent(context, viewer, { ticket, allow: true })).rejects.toThrow("expired");
  expect(await context.db.connection.count()).toBe(0);

  for (const [body, error] of [
    ["{", "invalid_client_metadata"],
    [{ redirect_uris: Array(11).fill(REDIRECT) }, "invalid_client_metadata"],
    [{ redirect_uris: [REDIRECT + "a".repeat(2000)] }, "invalid_client_metadata"],
    [{ redirect_uris: ["http://editor.example.com/"] }, "invalid_redirect_uri"],
    [{ padding: "a".repeat(20_000) }, "invalid_request"],
  ]) {
    expect(await post("register", body)).toMatchObject({ status: 400, body: { error } });
  }
});

test("a code and each refresh token work once, and a reuse or a revocation ends the connection", async () => {
  const { gate, newCode, redeem, connect, refresh, works, form } = await startOffice();
  const code = await newCode();
  for (const wrong of [
    { code_verifier: "w".repeat(43) },
    { client_id: "other" },
    { redirect_uri: `${REDIRECT}1` },
  ]) {
    expect((await redeem(code, wrong)).error).toBe("invalid_grant");
  }
  expect((await redeem(code, { resource: "https://other.example.com" })).error).toBe("invalid_target");
  const redeemed = await redeem(code);
  expect(await works(redeemed)).toBe(true);
  expect((await redeem(code)).error).toBe("invalid_grant");
  expect(await works(redeemed)).toBe(false);

  const first = await connect();
  expect((await refresh({ refresh_token: first.access_token })).error).toBe("invalid_grant");
  expect((await refresh({ refresh_token: first.refresh_token.replace(".1.", ".2.") })).error).toBe(
    "invalid_grant",
  );
  const [second, twin] = await Promise.all([refresh(first), refresh(first)]);
  expect(twin.refresh_token).toBe(second.refresh_token);
  expect(second.refresh_token).not.toBe(first.refresh_token);
  expect(await works(second)).toBe(true);
  gate.clock.skip(MINUTE);
  expect((await refresh(first)).error).toBe("invalid_grant");
  expect([await works(second), (await refresh(second)).error]).toEqual([false, "invalid_grant"]);

  const revoked = await connect();
  for (const token of ["unknown", revoked.refresh_token])
    expect((await form("revoke", { token })).status).toBe(200);
  expect(await works(revoked)).toBe(false);

  const [late, old] = [await newCode(), await connect()];
  gate.clock.skip(10 * MINUTE);
  expect((await redeem(late)).error).toBe("invalid_grant");
  gate.clock.skip(30 * DAY);
  expect((await refresh(old)).error).toBe("invalid_grant");
});

test("an access token is good only at the MCP endpoint, on every replica, until its person is disabled", async () => {
  const { gate, context, viewer, connect, refresh } = await startOffice();
  const options = {
    databaseUrl: gate.databaseUrl,
    secret: MASTER_KEY,
    site: context.site,
    clock: new TestClock(),
  };
  // It neither polls nor listens, so it learns of a change at the last moment that a replica may.
  const replica = await openContext(options);
  onTestFinished(replica.close);
  await replica.snapshots.refresh();

  const tokens = await connect();
  const token = tokens.access_token;
  const caller = await authenticateConnection(replica, token);
  const withoutDatabase = { ...context, db: undefined, gatePool: undefined };
  expect((await authenticateConnection(withoutDatabase, token)).agent.team).toBe("support");
  const moved = { ...context, site: { url: "https://other.example.com" } };
  await expect(authenticateConnection(moved, token)).rejects.toThrow("not valid here");
  for (const path of ["/api/v1/tools", "/api/v1/admin/traces"])
    expect((await gate.request(path, { token })).status).toBe(401);

  for (const disabled of [true, false]) {
    await gate.change((change) => setPersonDisabled(change, { id: viewer.actor.id, disabled }));
  }
  options.clock.skip(SECOND + 1);
  await expect(authenticateConnection(replica, token)).rejects.toThrow("has ended");
  expect(isStillAuthenticated(replica, caller)).toBe(false);
  expect((await refresh(tokens)).error).toBe("invalid_grant");
  const { headers } = await gate.request("/api/mcp", { token, body: {} });
  expect(headers.get("www-authenticate")).toContain(
    `scope="mcp", resource_metadata="${gate.url}/.well-known/oauth-protected-resource/api/mcp", error="invalid_token"`,
  );
});

test("a person is no second pair of eyes for their own agent, which cannot outlive them", async () => {
  const office = await startOffice("approver", largeAmounts({ group: "finance" }));
  const { gate, context, viewer, approve, ran } = office;
  const client = await office.signIn();
  const { id } = await context.db.agent.findFirst({ where: { personal: true } });
  await gate.change((change) => updateAgent(change, { id, waitSeconds: 0 }));
  async function hold(tool, args) {
    await client.call(tool, args);
    return { approvalId: (await gate.pendingApproval()).id };
  }

  expect(await approve(viewer.actor, await hold("app__drop", {}))).toBe("approved");
  const large = await hold("app__put", { amount: 900 });
  expect((await office.view(large)).preview.subject).toBe("mia");
  await expect(approve(viewer.actor, large)).rejects.toThrow("owner may not decide");

  const stranger = await office.person("sam", "approver", ["finance"]);
  const [connection] = await listConnections(context, viewer.actor, viewer.actor.id);
  const asActor = (actor, verb, input) => applyChange(context, actor, (change) => verb(change, input));
  await expect(asActor(stranger, endConnection, { id: connection.id })).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
  await expect(asActor(viewer.actor, issueToken, { id })).rejects.toThrow("personal agent");
  await expect(gate.change((change) => updateAgent(change, { id, ownerId: stranger.id }))).rejects.toThrow(
    "personal agent",
  );
  await expect(gate.change((change) => setAgentStatus(change, { id, status: "revoked" }))).rejects.toThrow(
    "personal agent",
  );

  await gate.change((change) => setPersonDisabled(change, { id: viewer.actor.id, disabled: true }));
  await expect(approve(stranger, large)).rejects.toMatchObject({ code: "CONFLICT" });
  expect(ran()).not.toContainEqual({ amount: 900 });
});

test.each([
  [
    "a password reset",
    ({ context, viewer }) => createResetLink(context, adminTokenActor, { email: viewer.email }),
  ],
  // It cancels nothing, which is how a call stands that another replica held a moment too late.
  [
    "a disabling",
    ({ gate, viewer }) =>
      gate.change((change) => setUserDisabled(change, { id: viewer.actor.id, disabled: true })),
  ],
])("a personal agent's held call does not run after %s", async (_, endAccess) => {
  const office = await startOffice();
  const { gate, context } = office;
  const client = await office.signIn();
  const { id } = await context.db.agent.findFirst({ where: { personal: true } });
  await gate.change((change) => updateAgent(change, { id, waitSeconds: 0 }));
  await client.call("app__drop", {});
  const approval = await gate.pendingApproval();

  await endAccess(office);
  await gate.decide(approval.id, "approve");
  await expect.poll(async () => (await context.db.heldCall.findFirst()).code).toBe("AGENT_REVOKED");
  expect(office.ran()).toEqual([]);
});
