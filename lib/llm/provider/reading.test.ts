import { expect, test } from "vitest";
import { readEvents } from "./reading";

function read(texts: string[]) {
  const chunks = texts.map((text) => Buffer.from(`data: {"text":"${text}"}\n\n`));
  const reading = { provider: {}, mostBytes: 100, guardText: String };
  return readEvents({ read: async () => chunks.shift() }, reading, { take() {}, ready() {} });
}

test("a stream may be longer than the limit on a result, but none of its events", async () => {
  await expect(read(Array(3).fill("a".repeat(80)))).resolves.toBe(false);
  await expect(read(["a".repeat(100)])).rejects.toThrow("limit resultBytes");
});
