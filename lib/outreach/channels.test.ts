import { expect, test } from "vitest";
import { applyConfig } from "@/lib/config/apply";
import { exportConfig } from "@/lib/config/export";
import { previewConfig } from "@/lib/config/review";
import { adminTokenActor } from "@/lib/core/actor";
import { openChannel } from "@/lib/notifications/settings";
import { applyChange } from "@/lib/records/change";
import { configFrom, idleInstallation, mistakesOf } from "@/test/config";
import { WEBHOOK_SECRET } from "@/test/receivers";
import { dumpDatabase } from "@/test/scene";
import { getChannel, listChannels } from "./channel-views";
import { addChannel, removeChannel, updateChannel } from "./manage-channels";

// Nothing is started here, so nothing is sent.
const notifications = {
  chat: {
    kind: "slack",
    channel: "#approvals",
    token: "xoxb-s3cret",
    signingSecret: "s3cret-signing",
    users: { U012AB3CD: "ada@example.com" },
    groups: ["finance"],
  },
  hook: { kind: "webhook", url: "http://127.0.0.1/s3cret", secret: WEBHOOK_SECRET, events: ["alert"] },
  mail: {
    kind: "email",
    host: "localhost",
    port: 2525,
    user: "gate",
    password: "s3cret",
    from: "gate@example.com",
    to: ["desk@example.com"],
  },
};
const SECRETS = /s3cret|whsec_/;

async function startEmpty() {
  const context = await idleInstallation();
  return {
    context,
    change: (verb, input) => applyChange(context, adminTokenActor, (change) => verb(change, input)),
  };
}

test("declared channels round-trip through an export, and no secret is shown or stored in clear", async () => {
  const { context, change } = await startEmpty();
  const config = await configFrom({ notifications });
  const { differences } = await previewConfig(context, config);
  expect(differences.map(({ subject }) => subject)).toEqual(["channel chat", "channel hook", "channel mail"]);
  await applyConfig(context, config);

  const { text, variables } = await exportConfig(context);
  const channels = await listChannels(context, adminTokenActor);
  expect(text + JSON.stringify([differences, channels]) + (await dumpDatabase({ context }))).not.toMatch(
    SECRETS,
  );

  const env = Object.fromEntries([...variables].map(([name, { value }]) => [name, value]));
  const exported = await configFrom(text, env);
  expect(exported.notifications).toEqual(config.notifications);
  const records = await context.db.record.count();
  await applyConfig(context, exported);
  expect(await context.db.record.count()).toBe(records);
  expect((await configFrom(text, {}, { secretsOptional: true })).notifications).toHaveLength(3);

  await expect(change(removeChannel, { id: channels[0].id })).rejects.toThrow(
    "managed in the configuration file",
  );
  await applyConfig(context, await configFrom({}));
  expect(await listChannels(context, adminTokenActor)).toEqual([]);
});

test("every mistake in a channel is named, without its value", async () => {
  const file = `notifications:
  a: { kind: pigeon }
  b: { kind: webhook, url: "ftp://s3cret", secret: s3cret, events: [approval.asked] }
  c: { kind: email, host: localhost, from: "Gate <gate@example.com>", user: gate }
  d: { kind: slack, channel: general, token: s3cret, signingsecret: s3cret }
  e:
`;
  const mistakes = await mistakesOf(configFrom(file));
  expect(mistakes.join()).not.toContain("s3cret");
  expect(mistakes.map((line) => line.split(": ")[1].replace("notifications.", "")).sort()).toEqual([
    ...[
      "a.kind",
      "b.events.0",
      "b.secret",
      "b.url",
      "c.from",
      "c.password",
      "d.signingSecret",
      "d.signingsecret",
      "e.kind",
    ],
  ]);
});

test("the file takes a channel over only if it drops none of its settings", async () => {
  const { context, change } = await startEmpty();
  const { to, ...withoutTo } = notifications.mail;
  const { id } = await change(addChannel, { name: "mail", settings: notifications.mail });
  const apply = async (mail) => applyConfig(context, await configFrom({ notifications: { mail } }));

  expect(await mistakesOf(apply(withoutTo))).toEqual([expect.stringContaining("Add to")]);
  await apply({ ...withoutTo, to });
  expect(await getChannel(context, adminTokenActor, id)).toMatchObject({ managed: true });
});

test("an edit keeps a stored password, but does not send it elsewhere", async () => {
  const { context, change } = await startEmpty();
  const { id } = await change(addChannel, { name: "mail", settings: notifications.mail });
  const edit = (settings) =>
    change(updateChannel, {
      id,
      name: "desk",
      settings: { ...notifications.mail, password: null, ...settings },
    });

  await edit({ from: "door@example.com" });
  const stored = openChannel(context.keys, await context.db.channel.findFirst());
  expect(stored).toEqual({ ...notifications.mail, from: "door@example.com" });
  await expect(edit({ host: "127.0.0.2" })).rejects.toThrow("password: enter it anew");
  await edit({ host: "127.0.0.2", password: "another" });
  await expect(change(addChannel, { name: "desk", settings: notifications.mail })).rejects.toThrow(
    "another channel has this name",
  );
});
