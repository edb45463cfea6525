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

test("what a single root wrote before there were rotations is read after two of them", () => {
  const stored = {
    root: "AdF3Yzxakz3P3jUCxTkBFC9ffxMGKMwC5b39yXhPV5nqgP7trQQtJ4Vl+EZ+wos3nFCFp7ZJWr1AeR3bsUA4bcWDGwm0QQl1rf7dPfsEw775sdfJuy1uxtFsgxKj",
    sealed: "AXF+BrHsgKEc8UtNEdxlyyMcDygtxPqR9aVBl2unsHzv",
    token: "DZAR5qhNVzKmEYf6VujwnxJGhkSddC-w7P0Jx2m0sZM",
    chain: "Lu-KRY0s64DrjFVcUC_RGyS39TwpHTiNvkBVLL8eL8o",
  };
  const first = Keys.unseal("master key", Buffer.from(stored.root, "base64"));
  const rotate = (former: Keys, masterKey: string) =>
    Keys.unseal(masterKey, Keys.createSealedRoot(masterKey, former));
  const third = rotate(rotate(first, "second key"), "third key");

  expect(third.open("row 1", Buffer.from(stored.sealed, "base64"))).toBe("kept");
  expect(third.digest("token", "a")).toBe(stored.token);
  expect(third.lineage.map((keys) => keys.digest("chain", "a")).indexOf(stored.chain)).toBe(2);
  for (const purpose of ["oauth", "pseudonym", "session"])
    expect(third.digest(purpose, "a")).not.toBe(first.digest(purpose, "a"));
  expect(third.tryOpen("row 1", first.seal("row 1", "forged"))).toBeUndefined();
  expect(() => first.open("row 1", third.seal("row 1", "new"))).toThrow("cannot be decrypted");
});
