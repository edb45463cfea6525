import { expect, test } from "vitest";
import { profileWith } from "@/test/masking";
import { sensitiveValuesIn } from "./cargo";

const typesIn = async (args) => (await sensitiveValuesIn(args, profileWith())).map(({ type }) => type);

test.each([
  ["prose", "nothing here ".repeat(40_000)],
  ["escapes", "a%20b\\n".repeat(20_000)],
  ["an attachment", Buffer.alloc(300_000, "fffe00c3ff", "hex").toString("base64")],
])("large arguments with %s are searched to their end, while other calls run", async (_kind, filler) => {
  let othersRan = false;
  setImmediate(() => {
    othersRan = true;
  });
  expect(await typesIn({ text: `${filler} ${btoa("to zorp@acme.io")}` })).toContain("email");
  expect(othersRan).toBe(true);
});

test("a field that is named for a secret carries none if it only holds a word such as `required`", async () => {
  expect(await typesIn({ password: "required", api_key: "<your-key>" })).toEqual([]);
  expect(await typesIn({ password: "a...b${c" })).toEqual(["secret"]);
});
