import fc from "fast-check";
import { expect, test } from "vitest";
import { contenders } from "./clear-match";
import { ToolIndex } from "./tool-index";

const tools = [
  ["docs", "read", "Reads a file."],
  ["docs", "delete", "Deletes a file."],
  ["shop", "listOpenOrders", "Lists the orders that have not shipped."],
  ["shop", "create_refund", "Refunds a payment."],
  ["team-chat", "post", "Posts a message to a channel."],
  ["mail", "post", "Posts a message to an address."],
  ["crm", "customers", "고객 정보를 조회합니다."],
  ["erp", "stock", "倉庫の在庫を確認します。"],
].map(([source, name, description]) => ({ source, name, definition: { description } }));
const index = new ToolIndex(tools);
const names = (hits) => hits.map(({ position }) => `${tools[position].source}__${tools[position].name}`);

test.each([
  ["I need to read a file", "docs__read"],
  ["erase these files", "docs__delete"],
  ["show the open order", "shop__listOpenOrders"],
  ["REFUNDING a payment", "shop__create_refund"],
  ["send a message in team chat", "team-chat__post"],
  ["고객을 조회하고 싶어요", "crm__customers"],
  ["在庫を調べたい", "erp__stock"],
])("%s finds %s first", (need, name) => {
  expect(names(index.search(need))[0]).toBe(name);
});

test.each(["get the weather on Mars", "the", "???"])("%s finds nothing", (need) => {
  expect(index.search(need)).toEqual([]);
});

test.each([
  ["read a file", ["docs__read"]],
  ["post a message", ["team-chat__post", "mail__post"]],
  ["delete the open orders", []],
  ["a payment", []],
])("what could be meant by %j is %j", (need, expected) => {
  expect(names(contenders(index.search(need))).sort()).toEqual(expected.sort());
});

test("any text can be indexed and searched for", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.lorem());
  const property = fc.property(text, text, fc.jsonValue(), (name, need, inputSchema) => {
    const odd = { source: "odd", name, definition: { description: need, title: inputSchema, inputSchema } };
    for (const { score, coverage } of new ToolIndex([odd, ...tools]).search(need)) {
      expect(score).toBeGreaterThan(0);
      expect(coverage).toBeLessThanOrEqual(1);
    }
  });
  fc.assert(property, { seed: 1 });
});
