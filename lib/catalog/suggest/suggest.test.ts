import fc from "fast-check";
import { expect, it } from "vitest";
import {
  DESTROYING_VERBS,
  PAYING_VERBS,
  READING_VERBS,
  RUNNING_VERBS,
  WRITING_VERBS,
} from "@/lib/core/words/vocabulary";
import { suggestEffect } from "./suggest";

const suggest = (name, description = "", properties = {}) =>
  suggestEffect(name, { description, inputSchema: { type: "object", properties } });
const text = (description = "") => ({ type: "string", description });

it.each([
  ["get_user"],
  ["listHTTPRoutes"],
  ["acme-crm.contacts.search"],
  ["ACME_FIND_TICKET"],
  ["get_commit"],
  ["list_deleted_items"],
  ["list_refunds"],
  ["get_order_status"],
  ["commit_list", "Lists the commits of a branch."],
  ["order_status", "Returns where an order is."],
  ["weather", "Use this tool to get the forecast."],
  ["forecast", "Weather tool for retrieving forecasts."],
  ["get_country", "", { code: text("An ISO country code") }],
  ["search_docs", "Searches the manual. Set a limit to get fewer.", { query: text("Words to look for") }],
  ["tickets", "", { action: { enum: ["list", "get_comments"] } }],
])("suggests read for %s", (...tool) => {
  expect(suggest(...tool)?.effect).toBe("read");
});

it.each([
  ["create_ticket"],
  ["addComment"],
  ["get_or_create_user"],
  ["findAndUpdate"],
  ["mark_read"],
  ["add_to_list"],
  ["update_view"],
  ["list_item_add"],
  ["post_status"],
  ["send_email"],
  ["get_session", "Returns the session. Creates one if there is none."],
  ["note", "Saves a note."],
])("suggests write for %s", (...tool) => {
  expect(suggest(...tool)?.effect).toBe("write");
});

it.each([
  ["delete_user"],
  ["search_and_replace"],
  ["clear_search_history"],
  ["refund"],
  ["create_payment"],
  ["transferFunds"],
  ["place_order"],
  ["send_bulk_sms"],
  ["send_campaign"],
  ["broadcast", "Sends a message."],
  ["write_file"],
  ["update_permissions"],
  ["run_report"],
  ["read_query", "Reads data.", { query: text("A SELECT statement in SQL") }],
  ["query", "Run a read-only query", { sql: text() }],
  ["inspect", "", { params: { type: "object", properties: { command: text() } } }],
  ["fetch", "Fetches a URL.", { method: { enum: ["GET", "DELETE"] } }],
  ["view_items", "Shows items.", { operation: { anyOf: [{ const: "list" }, { const: "purge" }] } }],
  ["get_next_job", "Fetches the next job and removes it from the queue."],
])("suggests destructive for %s", (...tool) => {
  expect(suggest(...tool)?.effect).toBe("destructive");
});

it.each([
  ["frobnicate"],
  ["查询"],
  ["query_stop"],
  ["bill_splitter", "Calculate each share and charge the cards."],
  ["check_out"],
  ["get_messages", "", { markAsRead: { type: "boolean" } }],
  ["get_report", "", { output_path: text() }],
  ["fetch", "Fetches a URL.", { method: text("The HTTP method") }],
  ["browse", "", { action: { enum: ["list", "zap"] } }],
])("suggests nothing for %s", (...tool) => {
  expect(suggest(...tool)).toBeUndefined();
});

it("gives a reason that names its evidence", () => {
  expect(suggest("create_payment").reason).toBe("Its name says “create”, which may move money");
});

it("never calls a name a read when it joins on a verb that changes something", () => {
  const changing = [...WRITING_VERBS, ...DESTROYING_VERBS, ...RUNNING_VERBS, ...PAYING_VERBS];
  const parts = [[...READING_VERBS], ["and", "or", "then"], changing].map((list) => fc.constantFrom(...list));
  fc.assert(
    fc.property(fc.tuple(...parts), fc.constantFrom("_", "-", "."), (words, joint) => {
      expect(suggest([...words, "item"].join(joint), "Gets an item.").effect).not.toBe("read");
    }),
    { seed: 1 },
  );
});

it("takes any definition", () => {
  fc.assert(
    fc.property(fc.string(), fc.jsonValue(), fc.jsonValue(), (name, description, properties) => {
      expect(suggest(name, description, properties)?.reason ?? "Its").toMatch(/^It/);
    }),
    { seed: 1 },
  );
});
