import { expect, test } from "vitest";
import { revealApproval } from "@/lib/approvals/reveal";
import { stringifyJson } from "@/lib/json/stringify";
import { largeAmounts, startDesk } from "@/test/approvers";
import { outcomesOf } from "@/test/people";
import { dumpDatabase, storyOf } from "@/test/scene";
import { editApproval, submitDecision } from "./edit";
import { editNotice } from "./edit-notice";

const EMAIL = "marta.kowalska@northwind.org";
const PASSWORD = "Zx9kQ2mVb7Lp";
const noticeOf = ({ result }) => result.content.at(-1).text;

test("an edit is what runs, the agent is told, and its identical retry still joins", async () => {
  const { gate, call, outcome, ran } = await startDesk();
  const held = await call("drop", { amount: 900, note: "all" });

  const edited = await gate.admin(`approvals/${held.approvalId}/edit`, {
    arguments: { amount: 90, customer: EMAIL },
  });
  expect(edited.body).toMatchObject({ status: "pending", revision: 2 });
  expect(await call("drop", { amount: 900, note: "all" })).toMatchObject({ id: held.id, status: "pending" });
  expect((await gate.decide(held.approvalId, "approve", { revision: 1 })).status).toBe(409);
  await gate.decide(held.approvalId, "approve", { revision: 2 });

  const notice = noticeOf(await outcome(held));
  expect(ran()).toEqual([{ amount: 90, customer: EMAIL }]);
  expect(notice).toMatch(/^ARGUMENTS_EDITED: .*"amount":90.*They removed note\.$/);
  expect(notice).not.toContain(EMAIL);
  expect((await storyOf(gate, held.id)).slice(0, 4)).toEqual(["held", "edited", "joined", "approved"]);
});

test("the agent is told only the names of what was edited in a call that held a pseudonym", () => {
  const editedFrom = { sql: "DELETE FROM t WHERE c = 'pii_name_0123456789abcdef'" };
  const edited = { sql: "DELETE FROM t WHERE c = 'Oyelaran' AND n = 1" };
  expect(editNotice({}, { editedFrom, arguments: edited })).toMatch(/ They set sql\.$/);
});

test("an edit that is invalid or denied is refused with its cause, and loses nothing", async () => {
  const { gate, call, person, approve, view } = await startDesk(largeAmounts({ quorum: 2 }), {
    name: "ceiling",
    when: "args.amount > 5000",
    verdict: "deny",
  });
  const held = await call("put", { amount: 600 });
  await approve(await person("ana"), held);
  const before = await view(held);
  const refusalOf = async (args) =>
    (await gate.decide(held.approvalId, "approve", { arguments: args })).body.error.message;

  expect(await refusalOf({ amount: "many" })).toMatch(/ARGUMENTS_INVALID.*amount/);
  expect(await refusalOf({ amount: 9000 })).toMatch(/POLICY_DENIED.*ceiling/);
  expect(await view(held)).toEqual(before);
});

test("an edit clears earlier votes, and is decided by those whom the edited call needs", async () => {
  const { context, call, person, approve, view, outcome, ran } = await startDesk(largeAmounts({ quorum: 2 }));
  const [ana, bo] = [await person("ana"), await person("bo")];
  const held = await call("put", { amount: 600 });
  const editTo = (amount, revision) =>
    submitDecision(context, bo, held.approvalId, { decision: "approve", arguments: { amount }, revision });
  await approve(ana, held);

  expect(await editTo(700, 1)).toBe("pending");
  expect((await view(held)).requirements).toMatchObject([{ missing: 1 }]);
  await expect(approve(ana, held)).rejects.toMatchObject({ code: "CONFLICT" });

  expect(await editTo(400, 2)).toBe("approved");
  expect((await outcome(held)).status).toBe("done");
  expect(ran()).toEqual([{ amount: 400 }]);
});

test("of an edit and an approval that race, only one takes effect", async () => {
  const { context, call, person, approve, view, outcome, ran } = await startDesk();
  const [ana, bo] = [await person("ana"), await person("bo")];
  const held = await call("drop", { amount: 1 });
  const edit = (amount) => editApproval(context, bo, held.approvalId, { arguments: { amount }, revision: 1 });

  expect(await outcomesOf([edit(2), edit(3)])).toEqual(["CONFLICT", "passed"]);
  const seen = await view(held);
  const racing = [
    editApproval(context, bo, held.approvalId, { arguments: { amount: 4 }, revision: 2 }),
    approve(ana, held, { revision: 2 }),
  ];
  expect(await outcomesOf(racing)).toEqual(["CONFLICT", "passed"]);

  const isApproved = (await view(held)).status === "approved";
  if (isApproved) await outcome(held);
  expect(ran()).toEqual(isApproved ? [seen.preview.arguments] : []);
});

test("what a rule set is set again, and is not shown to the agent or changed unseen", async () => {
  const { gate, call, outcome, ran } = await startDesk({
    name: "few",
    when: "args.amount > 5",
    clamp: { limit: { max: 77 } },
  });
  const held = await call("drop", { amount: 9, limit: 1000 });
  const approveAs = (args) => gate.decide(held.approvalId, "approve", { arguments: args });

  expect((await approveAs({ amount: 1, limit: 77 })).body.error.message).toContain(
    "give limit another value",
  );
  await approveAs({ amount: 8, limit: 77 });

  expect(noticeOf(await outcome(held))).toContain('They set {"amount":8}.');
  expect(ran()).toEqual([{ amount: 8, limit: 77 }]);
});

test("people see masks, an audited reveal keeps secrets hidden, and no mask is ever executed", async () => {
  const { gate, context, call, person, view, outcome, ran } = await startDesk();
  const args = { customer: EMAIL, note: `postgres://app:${PASSWORD}@db/main`, amount: 5 };
  const held = await call("drop", args);
  const ana = await person("ana");

  const shown = (await view(held)).preview.arguments;
  const listing = (await gate.admin("approvals?include=preview")).body;
  for (const text of [stringifyJson([shown, listing]), await dumpDatabase(gate)]) {
    expect(text).not.toContain(EMAIL);
    expect(text).not.toContain(PASSWORD);
  }

  await expect(revealApproval(context, await person("al", "auditor"), held.approvalId)).rejects.toMatchObject(
    { code: "FORBIDDEN" },
  );
  const revealed = await revealApproval(context, ana, held.approvalId);
  expect(revealed.arguments).toEqual({ ...args, note: shown.note });
  expect(await context.db.record.findMany({ where: { kind: "approval.revealed" } })).toMatchObject([
    { actorId: ana.id, data: { approvalId: held.approvalId } },
  ]);

  const approveAs = (changes) =>
    gate.decide(held.approvalId, "approve", { arguments: { ...shown, ...changes } });
  expect((await approveAs({ customer: `${shown.customer}, x@y.org` })).body.error.message).toContain(
    "arguments.customer",
  );
  expect((await approveAs({ note: shown.note.replace("main", "test") })).status).toBe(400);
  await approveAs({ amount: 6 });
  await outcome(held);
  expect(ran()).toEqual([{ ...args, amount: 6 }]);
});
