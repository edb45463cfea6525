import { expect, test } from "vitest";
import { readChannel } from "./read-channel";

test.each([
  [
    "slack",
    {
      channel: "#a",
      token: "",
      signingSecret: "new",
      apiUrl: "",
      users: "U01 a@example.com\r\n\r\nU02: b@example.com",
    },
    ["token", "signingSecret"],
    {
      channel: "#a",
      token: null,
      signingSecret: "new",
      users: { U01: "a@example.com", U02: "b@example.com" },
    },
  ],
  [
    "email",
    { port: " 465 ", tls: "", user: "gate", password: "", to: "a@example.com; b@example.com," },
    ["password"],
    { port: 465, user: "gate", password: null, to: ["a@example.com", "b@example.com"] },
  ],
  ["email", { port: "smtp", user: "", password: "" }, ["password"], { port: "smtp" }],
])("a %s form keeps what is stored only where it was left empty", (kind, fields, hidden, settings) => {
  const data = new FormData();
  for (const [name, text] of Object.entries(fields)) data.set(name, text);
  expect(readChannel(data, kind, hidden).settings).toEqual({ kind, ...settings });
});
