import { expect, test } from "vitest";
import { Keys } from "./keys";

const sealedRoot = Keys.createSealedRoot("master key");
const keys = Keys.unseal("master key", sealedRoot);

test("a wrong master key is refused by name", () => {
  expect(() => Keys.unseal("another key", sealedRoot)).toThrow("GATEHOUSE_SECRET");
});

test("sealed text opens only unaltered, in its own place and installation", () => {
  const sealed = keys.seal("row 1", "홍길동");

  expect(Keys.unseal("master key", sealedRoot).open("row 1", sealed)).toBe("홍길동");
  expect(keys.tryOpen("row 2", sealed)).toBeUndefined();
  expect(
    Keys.unseal("master key", Keys.createSealedRoot("master key")).tryOpen("row 1", sealed),
  ).toBeUndefined();
  for (const position of sealed.keys()) {
    expect(keys.tryOpen("row 1", sealed.with(position, sealed[position] ^ 1))).toBeUndefined();
    expect(keys.tryOpen("row 1", sealed.subarray(0, position))).toBeUndefined();
  }
});

test("a digest made for one purpose is no use for another", () => {
  expect(keys.digest("token", "a")).toBe(keys.digest("token", "a"));
  expect(keys.digest("token", "a")).not.toBe(keys.digest("payload", "a"));
});
