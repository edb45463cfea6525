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
  ["code", "get_pull_request", "Gets a pull request."],
  ["code", "list_pull_requests", "Lists pull requests."],
  ["code", "transfer_ownership", "Hands a repository to an organization."],
  ["crm", "customers", "고객 정보를 조회합니다."],
  ["erp", "stock", "倉庫の在庫を確認します。"],
].map(([source, name, description]) => ({ source, name, definition: { description } }));
const index = await ToolIndex.build(tools);
const names = (hits) => hits.map(({ position }) => `${tools[position].source}__${tools[position].name}`);

test.each([
  ["I need to read a file", "docs__read"],
  ["erase these files", "docs__delete"],
  ["show the open order", "shop__listOpenOrders"],
  ["REFUNDING a payment", "shop__create_refund"],
  ["send a message in team chat", "team-chat__post"],
  ["show the PRs", "code__list_pull_requests"],
  ["show one PR", "code__get_pull_request"],
  ["get rid of a document", "docs__delete"],
  ["a new owner", "code__transfer_ownership"],
  ["organisation", "code__transfer_ownership"],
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
  ["I would like to read a file", ["docs__read"]],
  ["read my horoscope", []],
  ["post a message", ["team-chat__post", "mail__post"]],
  ["delete the open orders", []],
  ["a payment", []],
])("what could be meant by %j is %j", (need, expected) => {
  expect(names(contenders(index.search(need))).sort()).toEqual(expected.sort());
});

test("other work runs while a large index is built", async () => {
  const many = Array.from({ length: 500 }, (_, n) => ({ source: "app", name: `get_${n}`, definition: {} }));
  let turns = 0;
  let next = setImmediate(function count() {
    turns += 1;
    next = setImmediate(count);
  });
  const large = await ToolIndex.build(many);
  clearImmediate(next);
  expect(turns).toBeGreaterThan(10);
  expect(large.search("get 499")[0].position).toBe(499);
});

test("any text can be indexed and searched for", async () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.lorem());
  const property = fc.asyncProperty(text, text, fc.jsonValue(), async (name, need, inputSchema) => {
    const odd = { source: "odd", name, definition: { description: need, title: inputSchema, inputSchema } };
    for (const { signals } of (await ToolIndex.build([odd, ...tools])).search(need)) {
      expect(Object.values(signals).filter((signal) => !(signal >= 0 && signal <= 1))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1 });
});
