import { expect, test } from "vitest";
import { adminTokenActor as admin } from "@/lib/core/actor";
import { addRules, startShop } from "@/test/policy";
import { removeSeenRule, rollBackFrom, saveEditedRule } from "./edit";
import { getVersion, listVersions } from "./versions";
import { openRule, viewPolicy } from "./views";

async function startEditing(...rules) {
  const { gate } = await startShop(...rules);
  const { context } = gate;
  const open = async (name) => ({ name, stamp: (await openRule(context, admin, name)).stamp });
  const save = (rule, rest) =>
    gate.change((change) => saveEditedRule(change, { rule: JSON.stringify(rule), ...rest }));
  return { gate, context, open, save, stored: () => context.snapshots.latest.policy.rules };
}

test("a stale page can neither overwrite, remove nor roll back someone else's edit", async () => {
  const { gate, open, save, stored } = await startEditing({ name: "a", verdict: "hold" });
  const replacing = await open("a");
  await save({ name: "b", verdict: "warn" });
  await save({ name: "a", verdict: "deny" }, { replacing });

  const conflict = { code: "CONFLICT" };
  await expect(save({ name: "a", verdict: "allow" }, { replacing })).rejects.toMatchObject(conflict);
  await expect(save({ name: "a", verdict: "allow" })).rejects.toMatchObject(conflict);
  await expect(gate.change((change) => removeSeenRule(change, replacing))).rejects.toMatchObject(conflict);
  await expect(gate.change((change) => rollBackFrom(change, { version: 1, from: 2 }))).rejects.toMatchObject(
    conflict,
  );
  expect(stored().map(({ verdict }) => verdict)).toEqual(["deny", "warn"]);
});

test("a blank token is kept only for the same origin, and no view holds one", async () => {
  const { context, open, save, stored } = await startEditing({
    name: "opa",
    consult: { url: "http://127.0.0.1:1/a", token: "secret-one" },
  });
  async function tokenAfter(consult, rest) {
    await save({ name: "opa", consult }, { replacing: await open("opa"), ...rest });
    return stored()[0].consult.token;
  }
  expect(await tokenAfter({ url: "http://127.0.0.1:1/b" })).toBe("secret-one");
  expect(await tokenAfter({ url: "http://127.0.0.1:1/b", token: "secret-two" })).toBe("secret-two");

  const version = await getVersion(context, admin, "3", {});
  const views = [version, await openRule(context, admin, "opa"), await viewPolicy(context, admin, {})];
  expect(JSON.stringify(views)).not.toContain("secret-");
  expect(version.diffs.items[0].parts).toContainEqual({
    change: "added",
    text: '  token: "(hidden, replaced)"\n',
  });
  expect((await viewPolicy(context, admin, { search: "secret" })).rules.items).toEqual([]);

  expect(await tokenAfter({ url: "http://127.0.0.1:2/b" })).toBeUndefined();
  await tokenAfter({ url: "http://127.0.0.1:2/b", token: "secret-three" });
  expect(await tokenAfter({ url: "http://127.0.0.1:2/b" }, { dropToken: true })).toBeUndefined();
});

test("versions say who changed what, and what a roll-back would do", async () => {
  const { gate, context, open, save } = await startEditing({ name: "a", verdict: "hold" });
  await save({ name: "a", verdict: "deny" }, { replacing: await open("a") });
  await addRules(gate, { name: "b", verdict: "warn" });

  expect((await listVersions(context, admin, {})).items).toMatchObject([
    { version: 3, actorId: admin.id, via: "api", added: ["b"] },
    { version: 2, changed: ["a"] },
    { version: 1, added: ["a"] },
  ]);
  const first = await getVersion(context, admin, "1", { against: "3" });
  expect(first.rollBack).toEqual({ added: [], changed: ["a"], removed: ["b"] });
  expect(first.diffs.items[0].parts.map(({ change, text }) => `${change} ${text}`)).toEqual([
    "kept name: a\n",
    "removed verdict: deny\n",
    "added verdict: hold\n",
  ]);
  await expect(getVersion(context, admin, "4", {})).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("the list is searched, and flags what does not exist", async () => {
  const { context } = await startEditing(
    { name: "sound", tools: ["app__*"], agents: ["bot"], verdict: "hold" },
    {
      name: "typo",
      tools: ["app__gte", "ap__*"],
      agents: ["bott"],
      teams: ["ops"],
      budget: { limit: 1, per: "1m" },
    },
  );
  const names = async (query) =>
    (await viewPolicy(context, admin, query)).rules.items.map(({ rule }) => rule.name);
  expect(await names({ search: "APP__get" })).toEqual(["sound"]);
  expect(await names({ verdict: "deny" })).toEqual(["typo"]);
  expect((await viewPolicy(context, admin, { mark: "flagged" })).rules.items).toMatchObject([
    { unknown: ["the tool app__gte", "the tool ap__*", "the agent bott", "the team ops"] },
  ]);
});
