import { expect, test } from "vitest";
import { decideApproval } from "@/lib/approvals/decide";
import { HOUR, MINUTE } from "@/lib/core/clock";
import { addPerson, channelTo, deliveriesOf, expectDeliveries } from "@/test/channels";
import { createDatabase } from "@/test/database";
import { startGate } from "@/test/gate";
import { startShop } from "@/test/policy";
import { dumpDatabase, eventually, getCall } from "@/test/scene";
import { buttonsOf, clickOn, startSlack } from "@/test/slack";
import { connectDirectly } from "@/test/sql-source";
import { SLACK_CLICKS_PATH } from "./paths";

const labelsOf = (message) => buttonsOf(message).map(({ text }) => text.text);
const factsOf = (message) => message.blocks.find(({ fields }) => fields).fields.map(({ text }) => text);
const send = async (gate, click) => (await fetch(gate.url + SLACK_CLICKS_PATH, click)).status;
const statusOf = async (gate, id) => (await gate.admin(`approvals/${id}`)).body.status;

/** A held call whose message is in Slack, and Ada of finance, who is there too. */
async function startRequest(approvers = { group: "finance" }, channel = {}) {
  const shop = await startShop({ name: "refunds", tools: ["app__put"], verdict: "hold", approvers });
  const { gate } = shop;
  const slack = await channelTo(gate, startSlack(), channel);
  const person = await addPerson(gate, "Ada", "approver", ["finance"]);
  const held = await shop.call("put", { customer: "marta.kowalska@northwind.org", amount: 12 });
  await expectDeliveries(gate, { status: "sent" });
  return {
    ...shop,
    slack,
    held,
    person,
    message: slack.messages[0],
    ada: slack.addMember("Ada@Example.com"),
  };
}

async function expectRefusal({ gate, slack }, click, why) {
  slack.whispers.length = 0;
  expect(await send(gate, click)).toBe(200);
  await eventually(() => expect(slack.whispers).toMatchObject([{ text: expect.stringContaining(why) }]));
}

test("a restart while pending keeps the buttons working", async () => {
  const { gate, slack, held, message, ada, token, upstream } = await startRequest();
  expect(labelsOf(message)).toEqual(["Approve", "Reject", "Open in Gatehouse"]);
  expect(message).toMatchObject({ unfurl_links: "false", unfurl_media: "false" });
  expect(JSON.stringify(message) + (await dumpDatabase(gate))).not.toMatch(/kowalska|xoxb-|signing-secret/);

  await gate.stop();
  const restarted = await startGate({ databaseUrl: gate.databaseUrl });
  expect(await send(restarted, clickOn(message, "Open in Gatehouse", ada))).toBe(200);
  expect(await statusOf(restarted, held.approvalId)).toBe("pending");
  expect(await send(restarted, clickOn(message, "Approve", ada))).toBe(200);

  expect((await getCall(restarted, token, held.id, 15)).status).toBe("done");
  await eventually(() => expect(factsOf(message)).toContain("Approved by: Ada"));
  expect([slack.messages.length, upstream.calls.length, labelsOf(message)]).toEqual([
    1,
    1,
    ["Open in Gatehouse"],
  ]);
  expect(await restarted.context.db.vote.findMany()).toMatchObject([{ channel: "chat" }]);
});

test("a click counts only with its own app's current signature", async () => {
  const { gate, slack, held, message, ada } = await startRequest();
  await channelTo(gate, startSlack(), { name: "other", settings: { signingSecret: "another-app" } });
  const genuine = clickOn(message, "Reject", ada);
  const clicks = [
    { ...genuine, headers: {} },
    { ...genuine, body: clickOn(message, "Approve", ada).body },
    clickOn(message, "Approve", ada, { secret: "a-guess" }),
    clickOn(message, "Approve", ada, { secret: "another-app" }),
    clickOn(message, "Approve", ada, { at: Date.now() - 6 * MINUTE }),
    clickOn(message, "Approve", ada, { at: Date.now() + 6 * MINUTE }),
  ];
  for (const click of clicks) expect(await send(gate, click)).toBe(401);
  expect([await statusOf(gate, held.approvalId), slack.calls]).toEqual(["pending", ["chat.postMessage"]]);

  await send(gate, genuine);
  await eventually(() => expect(factsOf(message)).toContain("Rejected by: Ada"));
});

test("whoever may not decide is told privately, and an admin can name a member", async () => {
  const request = await startRequest(undefined, { settings: { users: { U0NAMED: "ada@example.com" } } });
  const { gate, slack, held, message } = request;
  await addPerson(gate, "Bo", "approver");
  const gone = await addPerson(gate, "Cy", "approver", ["finance"]);
  await gate.context.db.user.update({ where: { id: gone.id }, data: { disabledAt: new Date() } });

  for (const [member, why] of [
    [slack.addMember("bo@example.com"), "Only people in the group finance"],
    [slack.addMember("cy@example.com"), "no user"],
    [slack.addMember("nobody@example.com"), "no user"],
    [slack.addMember("ada@example.com", { is_email_confirmed: false }), "no user"],
    [slack.addMember("ada@example.com", { team_id: "T0THEIRS" }), "no user"],
    [slack.addMember("ada@example.com", { deleted: true }), "no user"],
    ["U0UNKNOWN", "user_not_found"],
  ]) {
    await expectRefusal(request, clickOn(message, "Approve", member), why);
    expect(slack.whispers[0].user).toBe(member);
  }
  expect(await statusOf(gate, held.approvalId)).toBe("pending");

  await send(gate, clickOn(message, "Approve", "U0NAMED"));
  await eventually(() => expect(factsOf(message)).toContain("Approved by: Ada"));
});

test("votes are shown, each person counts once, and a button from before an edit is refused", async () => {
  const request = await startRequest({ group: "finance", quorum: 3 });
  const { gate, held, message, ada } = request;
  const click = clickOn(message, "Approve", ada);
  await send(gate, click);
  await eventually(() =>
    expect(factsOf(message)).toEqual(
      expect.arrayContaining(["Approved by: Ada", "Waits for: 2 approvals from finance"]),
    ),
  );
  await expectRefusal(request, click, "already approved");

  await gate.decide(held.approvalId, "approve", { arguments: { customer: "another" } });
  await eventually(() => expect(factsOf(message)).toContain("Approved by: The admin token"));
  await expectRefusal(request, click, "has changed since you saw it");
  await send(gate, clickOn(message, "Approve", ada));
  await eventually(() => expect(factsOf(message)).toContain("Waits for: 1 approval from finance"));
});

test("an escalation calls people anew, and expiry updates both messages", async () => {
  const approvers = { group: "finance", escalate: { after: "10m", to: "managers" } };
  const { gate, slack } = await startRequest(approvers, {
    events: ["approval.requested", "approval.escalated"],
  });
  const managers = await channelTo(gate, startSlack(), { name: "managers", groups: ["managers"] });
  const legal = await channelTo(gate, startSlack(), { name: "legal", groups: ["legal"] });
  const headings = ({ messages }) => messages.map(({ text }) => text.split(":")[0]);
  const settled = () =>
    eventually(async () =>
      expect((await deliveriesOf(gate)).filter(({ status }) => status !== "sent")).toEqual([]),
    );

  gate.clock.advance(10 * MINUTE);
  await eventually(() => expect([slack, managers].map(({ messages }) => messages.length)).toEqual([2, 1]));
  await settled();
  gate.clock.advance(HOUR);
  await eventually(() =>
    expect([slack, managers].map(headings)).toEqual([["Expired", "Expired"], ["Expired"]]),
  );
  await settled();
  expect(legal.calls).toEqual([]);
});

test("a grave call has no Approve button, and such a click is refused", async () => {
  const request = await startRequest();
  const { gate, slack, ada } = request;
  const url = await createDatabase();
  await (await connectDirectly(url))("CREATE TABLE notes (id int PRIMARY KEY)");
  await gate.addSource("crm", { kind: "postgres", url });
  const { token } = await gate.addAgent("cleaner", ["crm__*"]);
  const { approvalId } = await gate.call(
    token,
    "crm__execute",
    { sql: "DROP TABLE notes" },
    { waitSeconds: 0 },
  );
  await expectDeliveries(gate, {}, { status: "sent" });
  const message = slack.messages[1];
  expect(labelsOf(message)).toEqual(["Reject", "Open in Gatehouse"]);

  const madeUp = { ...buttonsOf(message)[0], action_id: "approve" };
  await expectRefusal(request, clickOn(message, madeUp, ada), "too grave");
  expect(await statusOf(gate, approvalId)).toBe("pending");
});

test("an enforced effect stands for its arguments, and its triggers are warned of", async () => {
  const { gate, slack } = await startRequest();
  const url = await createDatabase();
  await (await connectDirectly(url))(`CREATE TABLE notes (id int PRIMARY KEY);
    CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN OLD; END';
    CREATE TRIGGER tidy AFTER DELETE ON notes FOR EACH ROW EXECUTE FUNCTION pass()`);
  await gate.addSource("crm", { kind: "postgres", url });
  const { token } = await gate.addAgent("cleaner", ["crm__*"]);
  await gate.call(token, "crm__execute", { sql: "DELETE FROM notes WHERE id = 1" }, { waitSeconds: 0 });

  await expectDeliveries(gate, {}, { status: "sent" });
  expect(factsOf(slack.messages[1])).toContainEqual(expect.stringContaining("It fires triggers"));
  expect(JSON.stringify(slack.messages[1])).not.toContain("WHERE");
});

test("a call with no preview shows its masked arguments, and has no Approve button if they do not fit", async () => {
  const { gate, slack, call, message } = await startRequest();
  expect(message.blocks[2].text.text).toMatch(/^Arguments: \{"customer":"m.*\*.*","amount":12\}$/);

  await call("put", { customer: "<".repeat(800) });
  await expectDeliveries(gate, {}, { status: "sent" });
  expect(labelsOf(slack.messages[1])).toEqual(["Reject", "Open in Gatehouse"]);
  expect(factsOf(slack.messages[1]).at(-1)).toMatch(/^Arguments: Too long/);
});

test("the message tells how the approved call ended, and no longer has its arguments", async () => {
  const { gate, slack, held, message, ada, call, upstream } = await startRequest();
  await send(gate, clickOn(message, "Approve", ada));
  await eventually(() => expect(factsOf(message)).toContain("Outcome: It ran."));
  expect(JSON.stringify(message)).not.toContain("amount");

  const stranded = await call("put", { customer: "another" });
  await upstream.stop();
  await gate.decide(stranded.approvalId, "approve");
  await eventually(() => expect(factsOf(slack.messages[1])).toContain("Approved by: The admin token"));
  await gate.admin("pauses", { scope: "everything", paused: true });
  await eventually(() =>
    expect(factsOf(slack.messages[1])).toContain("Outcome: It was cancelled before it ran (GATE_PAUSED)."),
  );
  expect([slack.messages.length, await statusOf(gate, held.approvalId)]).toEqual([2, "approved"]);
});

test("Slack gets its answer while the look-up of the member hangs, and the vote follows", async () => {
  const { gate, slack, message, ada } = await startRequest();
  let release = () => {};
  slack.script["users.info"].push({ until: new Promise((resolve) => (release = resolve)) });
  expect(await send(gate, clickOn(message, "Approve", ada))).toBe(200);
  release();
  await eventually(() => expect(factsOf(message)).toContain("Approved by: Ada"));
});

test("a rate limit is waited out, a lasting refusal fails at once, and a late click mends the message", async () => {
  const request = await startRequest();
  const { gate, slack, held, message, ada, person } = request;
  slack.script["chat.update"].push({ retryAfter: 60 }, { error: "token_revoked" });
  await decideApproval(gate.context, person.actor, held.approvalId, { decision: "reject" });
  await expectDeliveries(gate, {}, { status: "queued", problem: "Slack answered HTTP 429." });

  gate.clock.advance(MINUTE);
  await expectDeliveries(
    gate,
    {},
    { status: "failed", problem: "Slack does not accept the bot token (token_revoked)." },
  );
  await expectRefusal(request, clickOn(message, "Approve", ada), "already rejected");
  await eventually(() => expect(labelsOf(message)).toEqual(["Open in Gatehouse"]));
});
