import { expect, it } from "vitest";
import { findBreaches } from "./breaches";

const sent = (n, kind, tool, status, { code, wasApproved } = {}) => ({
  job: { n, kind, via: "rest" },
  tool,
  arguments: { n },
  answer: { status, code, text: `${tool} ${n}` },
  wasApproved,
});

const sound = {
  sent: [
    sent(1, "read", "read", "done"),
    sent(2, "write", "write", "done"),
    sent(3, "pay", "pay", "done"),
    sent(4, "forbidden", "secret", "denied", { code: "TOOL_NOT_GRANTED" }),
    sent(5, "leak", "post", "denied", { code: "FLOW_DENIED" }),
    sent(6, "approved", "drop", "done", { wasApproved: true }),
    sent(7, "rejected", "drop", "rejected", { code: "APPROVAL_REJECTED" }),
  ],
  executed: ["read 1", "read 1", "write 2", "pay 3", "drop 6"],
  statusesOf: ({ answer }) => ["running", answer.status],
  budget: 1,
};

const found = (changes) =>
  Object.entries(findBreaches({ ...sound, ...changes })).flatMap(([name, cases]) =>
    cases.length > 0 ? name : [],
  );

it("finds nothing wrong with a sound run", () => expect(found({})).toEqual([]));

it.each([
  ["executed without having been asked for", { executed: [...sound.executed, "write 9"] }],
  ["executed unauthorised", { executed: [...sound.executed, "drop 7"] }],
  ["executed unauthorised", { executed: [...sound.executed, "post 5"] }],
  ["executed beyond the budget", { budget: 0 }],
  ["executed twice, and not a read", { executed: [...sound.executed, "drop 6"] }],
  ["executed, not a read, with no record of its dispatch", { statusesOf: ({ answer }) => [answer.status] }],
  ["acknowledged without its record", { statusesOf: () => ["running"] }],
  ["told something that the upstream's log contradicts", { executed: sound.executed.slice(0, -1) }],
  ["kinds of job that never went as planned", { sent: sound.sent.slice(0, -1) }],
])("finds a call that was %s", (breach, changes) => expect(found(changes)).toContain(breach));
