import { expect, test } from "vitest";
import { suggestRecipients } from "./recipients";

test.each([
  ["send_email", "", ["to", "cc", "bcc", "from", "replyTo", "subject"], ["to", "cc", "bcc"]],
  ["sendMail", "", ["toRecipients", "body"], ["toRecipients"]],
  ["send", "Sends an SMS.", ["phone_number", "text"], ["phone_number"]],
  ["search_emails", "", ["to", "from"], []],
  ["update_email", "", ["email"], []],
  ["send_payment", "Sends money.", ["to"], []],
])("%s", (name, description, names, expected) => {
  const properties = Object.fromEntries(names.map((each) => [each, { type: "string" }]));
  expect(suggestRecipients(name, { description, inputSchema: { type: "object", properties } })).toEqual(
    expected,
  );
});
