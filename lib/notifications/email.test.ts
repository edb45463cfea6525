import { expect, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { retryDeliveries, sendTest } from "@/lib/outreach/manage-channels";
import { addPerson, channelTo, expectDeliveries, raiseAlert } from "@/test/channels";
import { startGate } from "@/test/gate";
import { startShop } from "@/test/policy";
import { startMailServer } from "@/test/receivers";
import { eventually } from "@/test/scene";
import { makeDue } from "./queue";
import { connectionOf } from "./smtp";

const to = ["desk@example.com"];

test("a request goes to those who may decide it, and its outcome follows in the same thread", async () => {
  const { gate, call } = await startShop({
    name: "refunds",
    verdict: "hold",
    approvers: { group: "finance" },
  });
  await addPerson(gate, "Ada", "approver", ["finance"]);
  await addPerson(gate, "Bo", "approver");
  await addPerson(gate, "Cy", "auditor", ["finance"]);
  const { mails } = await channelTo(gate, startMailServer());

  const { approvalId } = await call("put", { customer: "a raw argument" });
  await expectDeliveries(gate, { status: "sent" });
  await gate.decide(approvalId, "reject", { reason: "a private note" });
  await expectDeliveries(gate, {}, { status: "sent" });

  expect(mails).toMatchObject([
    { recipients: ["ada@example.com"], subject: "Approval needed: bot calls app__put" },
    { recipients: ["ada@example.com"], subject: "Rejected: bot calls app__put" },
  ]);
  expect(mails[0].text).toContain("Waits for: 1 approval from finance");
  expect(mails[0].text).toContain(`${gate.url}/approvals/${approvalId}`);
  expect(mails[1].references).toBe(mails[0].references);
  expect(JSON.stringify(mails)).not.toMatch(/a raw argument|a private note/);
});

test("text adds no header, no markup and no line", async () => {
  const gate = await startGate();
  const { mails } = await channelTo(gate, startMailServer(), { settings: { to } });
  await raiseAlert(gate, {
    title: "Hi\r\nBcc: spy@example.com",
    sentence: '<img src="x">\r\n.\r\nTool: \u202Eharmless',
  });
  await expectDeliveries(gate, { status: "sent" });

  const [{ recipients, subject, headers, html, text }] = mails;
  expect([recipients, headers.has("bcc")]).toEqual([to, false]);
  expect(subject).toBe("Hi[U+000D U+000A]Bcc: spy@example.com");
  expect(html).toContain('&lt;img src="x"&gt;');
  expect(html).not.toContain("<img");
  expect(text.split("\n")[0]).toBe('<img src="x">[U+000D U+000A].[U+000D U+000A]Tool: [U+202E]harmless');
});

test("an address that was refused is tried again alone", async () => {
  const gate = await startGate();
  const server = await channelTo(gate, startMailServer(), {
    settings: { to: [...to, "away@bücher.example"] },
  });
  server.refused.set("away@bücher.example", 550);
  await raiseAlert(gate);
  const problem = "The mail server refused 1 of 2 addresses (SMTP 550).";
  await expectDeliveries(gate, { status: "failed", problem });

  const retry = () => retryDeliveries(gate.context, adminTokenActor, { id: server.id });
  server.refused.set("away@bücher.example", 452);
  await retry();
  await expectDeliveries(gate, { status: "queued", problem: problem.replace("550", "452") });
  server.refused.clear();
  await eventually(async () => {
    await makeDue(gate.context.db, { channelId: server.id, failedToo: false }, new Date());
    expect(server.mails.map(({ recipients }) => recipients)).toEqual([to, ["away@bücher.example"]]);
  });
});

const checkPassword = ({ username, password }, _session, done) =>
  password === "right" ? done(null, { user: username }) : done(new Error("words of the server"));
const open = { allowInsecureAuth: true, onAuth: checkPassword };
const NO_TLS = { status: "failed", problem: expect.stringContaining("No TLS connection") };

test.each([
  ["the right password", open, {}, { status: "sent" }],
  [
    "a wrong password",
    open,
    { password: "wrong" },
    { problem: "The mail server refused the user name or password (SMTP 535)." },
  ],
  ["no STARTTLS on offer", open, { tls: "starttls" }, NO_TLS],
  ["an untrusted certificate", { ...open, disabledCommands: [] }, { tls: "starttls" }, NO_TLS],
  ["an untrusted certificate from the start", { ...open, secure: true }, { tls: "implicit" }, NO_TLS],
])("a test with %s", async (_, options, settings, outcome) => {
  const gate = await startGate();
  const admin = await addPerson(gate, "Ada", "admin");
  const { id, mails } = await channelTo(gate, startMailServer(options), {
    settings: { user: "gate", password: "right", ...settings },
  });
  await sendTest(gate.context, admin.actor, { id });
  await expectDeliveries(gate, outcome);
  expect(mails).toMatchObject(outcome.status === "sent" ? [{ recipients: [admin.email], user: "gate" }] : []);
});

test.each([
  [{ host: "smtp.example.com" }, { port: 587, tls: "starttls" }],
  [{ host: "smtp.example.com", port: 25 }, { tls: "starttls" }],
  [{ host: "127.0.0.1.example.com" }, { tls: "starttls" }],
  [{ host: "smtp.example.com", port: 465 }, { tls: "implicit" }],
  [{ host: "smtp.example.com", tls: "implicit" }, { port: 465 }],
  [{ host: "smtp.example.com", tls: "none" }, { tls: "none" }],
  [{ host: "localhost" }, { tls: "none" }],
])("%j means %j", (settings, connection) => {
  expect(connectionOf(settings)).toMatchObject(connection);
});
