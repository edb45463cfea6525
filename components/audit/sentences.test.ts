import { expect, test } from "vitest";
import { describeChange } from "./sentences";

const names = { usr_1: "Ada", usr_2: "Bo", agt_1: "bot", team_1: "support" };

test.each([
  [
    "grant.added",
    { pattern: "crm__*", teamId: "team_1", cause: "joined team" },
    "granted crm__* to the agent bot, which joined the team support",
  ],
  [
    "agent.updated",
    { before: { ownerId: null }, after: { ownerId: "usr_2" } },
    "changed the agent bot: owner from none to Bo",
  ],
  [
    "tool.classified",
    { before: { zone: "trusted" }, after: { zone: "trusted", effect: "read" } },
    "classified crm__look: effect from none to read",
  ],
  [
    "source.updated",
    { name: "crm", connectionChanged: true },
    "changed the source crm: new connection settings",
  ],
  [
    "user.groups_changed",
    { userId: "usr_2", from: [], to: ["a", "b"] },
    "changed the groups of Bo from none to a, b",
  ],
  ["session.ended", { userId: "usr_1" }, "ended a session of their own"],
  ["rule.added", {}, "recorded rule.added"],
])("%s", (kind, data, did) => {
  const change = { kind, data, actorId: "usr_1", agentId: "agt_1", tool: "crm__look" };
  expect(describeChange(change, (id) => names[id])).toEqual({ who: "Ada", did });
});
