import { createHmac } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Hmac } from "./hmac";

test("agrees with Node's HMAC on any text, whatever was digested before it", () => {
  const piece = fc.constantFrom("a", "홍", "😀", "\ud800", "\0");
  const text = fc
    .tuple(piece, fc.constantFrom(0, 1, 55, 64, 2048, 4095, 4096, 4097))
    .map(([unit, n]) => unit.repeat(n));

  fc.assert(
    fc.property(fc.uint8Array({ minLength: 32, maxLength: 32 }), fc.array(text), (key, texts) => {
      const hmac = new Hmac(Buffer.from(key));
      for (const each of texts)
        expect(hmac.of(each)).toBe(createHmac("sha256", key).update(each).digest("base64url"));
    }),
    { seed: 2104 },
  );
});
