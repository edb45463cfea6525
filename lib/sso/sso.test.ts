import { expect, test } from "vitest";
import { createResetLink, ensurePersonalAgent } from "@/lib/agents/personal";
import { createFirstAdminLink } from "@/lib/auth/first-admin";
import { setUserDisabled, updateUser } from "@/lib/auth/manage-users";
import { findViewer } from "@/lib/auth/sessions";
import { setPasswordByLink } from "@/lib/auth/set-password";
import { signIn } from "@/lib/auth/sign-in";
import { findSsoSettings, ssoSchema } from "@/lib/auth/sso-settings";
import { applyConfig } from "@/lib/config/apply";
import { exportConfig } from "@/lib/config/export";
import { previewConfig } from "@/lib/config/review";
import { adminTokenActor, commandLineActor } from "@/lib/core/actor";
import { DAY } from "@/lib/core/clock";
import { applyChange } from "@/lib/records/change";
import { addPerson } from "@/test/approvers";
import { configFrom, idleInstallation, mistakesOf } from "@/test/config";
import { startGate } from "@/test/gate";
import { addViewer, CLIENT, PASSWORD, tokenOf } from "@/test/people";
import { admit } from "./admit";
import { identify, readIdentity, standingOf } from "./identity";
import { removeSso, saveSso, unlinkUser } from "./manage";

const ISSUER = "https://login.example.com";
const SSO = {
  issuer: `${ISSUER}/`,
  clientId: "gatehouse",
  clientSecret: "the-secret-of-the-client",
  mappings: [
    { group: "Support", team: "support" },
    { group: "Finance", role: "approver", team: "finance", approverGroups: ["finance"] },
    { group: "Admins", role: "admin" },
  ],
};
const TEAMS = { support: {}, finance: {} };

async function startWith(fields = {}) {
  const gate = await startGate({ config: await configFrom({ teams: TEAMS, sso: { ...SSO, ...fields } }) });
  const { context } = gate;

  /** Resolves with the viewer, or with the refusal. */
  async function arrive(sub: string, groups: string[], claims = {}, signedInAs?: string) {
    const settings = await findSsoSettings(context);
    const idToken = {
      iss: ISSUER,
      sub,
      groups,
      email: `${sub}@example.com`,
      email_verified: true,
      ...claims,
    };
    const outcome = await admit(context, settings, readIdentity(settings, idToken), {
      ...CLIENT,
      signedInAs,
    });
    return outcome.refusal ?? findViewer(context, outcome.sessionId);
  }
  const account = ({ actor }) =>
    context.db.user.findUnique({ where: { id: actor.id }, include: { team: true } });
  return { gate, context, arrive, account };
}

test("claims are read as providers send them", () => {
  const settings = (groupsClaim) => ssoSchema.parse({ ...SSO, groupsClaim });
  const groupsIn = (claim, claims) => readIdentity(settings(claim), claims).groups;
  expect(groupsIn("realm_access.roles", { realm_access: { roles: ["a", 1] } })).toEqual(["a"]);
  expect(groupsIn("https://example.com/groups", { "https://example.com/groups": ["a"] })).toEqual(["a"]);
  expect(groupsIn("hd", { hd: "example.com" })).toEqual(["example.com"]);
  expect(groupsIn("a.b", { a: null })).toEqual([]);

  const mixed = readIdentity(
    settings(),
    { email: "boss@example.com" },
    { email: "Me@example.com", email_verified: true },
  );
  expect(mixed).toMatchObject({ email: "me@example.com", isEmailVerified: true });
  const claimed = { preferred_username: "boss@example.com", email_verified: true };
  expect(readIdentity(settings(), claimed).isEmailVerified).toBe(false);
  for (const email of ["\u212Aim@example.com", "\u00A0kim@example.com"])
    expect(readIdentity(settings(), { email, email_verified: true }).isEmailVerified).toBe(false);

  expect(standingOf(settings(), ["support"])).toBeUndefined();
  expect(standingOf(ssoSchema.parse({ ...SSO, mappings: [{ group: "*" }] }), [])).toMatchObject({
    role: "member",
  });
});

test("UserInfo supplies what the ID token lacks, and its failure never passes for a loss of groups", async () => {
  const settings = ssoSchema.parse(SSO);
  const email = "kim@example.com";
  const answers = async () => ({ email, email_verified: true, groups: ["Finance"] });
  const fails = () => Promise.reject(new Error("down"));

  const thin = { email, groups: ["Support"] };
  expect(await identify(settings, thin, answers)).toMatchObject({
    isEmailVerified: true,
    groups: ["Support"],
  });
  expect(await identify(settings, thin, fails)).toMatchObject({
    isEmailVerified: false,
    groups: ["Support"],
  });
  await expect(identify(settings, { email }, fails)).rejects.toThrow("down");
});

test("each sign-in maps groups afresh, and someone in no mapped group is refused and loses what they had", async () => {
  const { gate, context, arrive, account } = await startWith();
  expect(await arrive("eve", ["Sales"])).toBe("group");
  expect(await context.db.user.count()).toBe(0);

  const first = await arrive("fay", ["Finance", "Support"], { name: "Fay" });
  expect(await account(first)).toMatchObject({
    name: "Fay",
    role: "approver",
    groups: ["finance"],
    team: { name: "support" },
  });
  expect(await createFirstAdminLink(context)).toContain("/setup#");

  const second = await arrive("fay", ["Support"], { email: "fay.new@example.com" });
  expect(second).toMatchObject({
    actor: { id: first.actor.id, role: "member" },
    email: "fay.new@example.com",
  });
  expect((await account(second)).groups).toEqual([]);

  expect(await arrive("fay", [])).toBe("group");
  expect(gate.logged.join().match(/sent no groups in the claim groups/g)).toHaveLength(1);
  expect(await findViewer(context, second.sessionId)).toBeUndefined();
  expect((await account(second)).team).toBeNull();

  await gate.change((change) => setUserDisabled(change, { id: first.actor.id, disabled: true }));
  expect(await arrive("fay", ["Admins"])).toBe("disabled");
  expect(await arrive("ian", ["Admins"], { iss: "https://other.example.com" })).toBe("provider");
  expect(await arrive("ian", ["Admins"], { email: undefined })).toBe("email");
});

test("an account passes only to a verified address or to its own session, and then stays with that subject", async () => {
  const { gate, arrive } = await startWith();
  const [ann, bob] = [await addPerson(gate, "ann", "member"), await addPerson(gate, "bob", "member")];
  const unverified = (name) => ({ email: `${name}@example.com`, email_verified: false });

  expect(await arrive("eve", ["Support"], unverified("ann"))).toBe("unverified");
  expect(await arrive("eve", ["Support"], unverified("ann"), bob.id)).toBe("address");
  expect(await arrive("robert", ["Support"], {}, bob.id)).toBe("address");
  expect((await arrive("b", ["Support"], unverified("bob"), bob.id)).actor.id).toBe(bob.id);
  const linked = await arrive("ann", ["Support"]);
  expect(linked.actor.id).toBe(ann.id);

  const successor = () => arrive("ann-2", ["Support"], { email: "ann@example.com" });
  expect(await successor()).toBe("taken");
  expect((await arrive("b", ["Support"], { email: "ann@example.com" })).email).toBe("bob@example.com");
  await gate.addAgent("helper", [], { ownerId: ann.id });
  await applyChange(gate.context, ann, ensurePersonalAgent);
  await gate.change((change) => unlinkUser(change, { id: ann.id }));
  expect(await gate.context.db.agent.findMany()).toMatchObject([{ name: "helper", ownerId: null }]);
  expect(await findViewer(gate.context, linked.sessionId)).toBeUndefined();
  expect((await successor()).actor.id).toBe(ann.id);
});

test("no mapping locks the last admin out", async () => {
  const { gate, arrive } = await startWith();
  const { id } = (await arrive("ada", ["Admins"])).actor;
  expect((await arrive("ada", ["Support"])).actor.role).toBe("admin");
  expect((await arrive("ada", [])).actor.role).toBe("admin");
  for (const verb of [
    (change) => updateUser(change, { id, role: "member" }),
    (change) => unlinkUser(change, { id }),
  ]) {
    await expect(gate.change(verb)).rejects.toThrow("last active admin");
  }

  await arrive("oli", ["Admins"]);
  expect(await arrive("ada", [])).toBe("group");
});

test("passwords go off once an admin has come through the provider, and the command line lets one back in", async () => {
  const { gate, context, arrive } = await startWith();
  const { email } = await addViewer(gate, "admin");
  await applyConfig(context, await configFrom({ teams: TEAMS, sso: { ...SSO, passwords: false } }));
  const withPassword = () => signIn(context, { email, password: PASSWORD }, CLIENT);

  await withPassword();
  await arrive("oli", ["Admins"]);
  await expect(withPassword()).rejects.toThrow("Passwords are switched off");
  await expect(createResetLink(context, adminTokenActor, { email })).rejects.toThrow(
    "Passwords are switched off",
  );

  const token = tokenOf(await createResetLink(context, commandLineActor, { email }));
  await setPasswordByLink(context, { token, password: PASSWORD });
  await withPassword();
  gate.clock.skip(DAY);
  await expect(withPassword()).rejects.toThrow("Passwords are switched off");
});

test("the file's section round-trips without its secret, and is the file's alone to change", async () => {
  const context = await idleInstallation();
  const config = await configFrom({ teams: TEAMS, sso: SSO });
  const preview = JSON.stringify(await previewConfig(context, config));
  expect(preview).toContain("single sign-on");
  await applyConfig(context, config);

  const { text } = await exportConfig(context);
  const records = JSON.stringify(await context.db.record.findMany({ select: { data: true } }));
  expect(text + preview + records).not.toContain(SSO.clientSecret);
  const again = await configFrom(text, { SSO_CLIENT_SECRET: SSO.clientSecret });
  expect((await previewConfig(context, again)).differences).toEqual([]);

  await expect(saveSso(context, adminTokenActor, SSO)).rejects.toThrow("managed in the configuration file");
  expect(await mistakesOf(applyConfig(context, await configFrom({ sso: SSO })))).toEqual([
    expect.stringContaining("names no team"),
    expect.stringContaining("names no team"),
  ]);
  const insecure = configFrom({ sso: { ...SSO, issuer: "http://login.example.com", mapings: [] } });
  expect((await mistakesOf(insecure)).join()).toMatch(/must be an https address.*mappings/s);

  await applyConfig(context, await configFrom({}));
  expect(await findSsoSettings(context)).toBeUndefined();
});

test("the console keeps the secret for its own provider, and leaves an admin a way in", async () => {
  const { gate, context, arrive } = await startWith();
  await context.db.singleSignOn.updateMany({ data: { managed: false } });
  const { actor } = await arrive("ada", ["Admins"]);
  const { clientSecret, ...form } = SSO;

  await saveSso(context, actor, { ...form, label: "Example" });
  expect(await findSsoSettings(context)).toMatchObject({ label: "Example", clientSecret });
  await expect(saveSso(context, actor, { ...form, issuer: gate.url })).rejects.toThrow(
    "clientSecret: is required",
  );
  await expect(saveSso(context, actor, { ...SSO, issuer: gate.url })).rejects.toThrow(
    "no OpenID configuration",
  );
  await expect(gate.change(removeSso)).rejects.toThrow("No admin could sign in");
});
