import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { MaskingPolicy } from "@/lib/masking/policy";
import { defaultMaskingSettings } from "@/lib/masking/settings";
import { maskedView, revealedView, showCall } from "./shown";

const context = { snapshots: { latest: { masking: new MaskingPolicy(defaultMaskingSettings) } } };
const show = (effect, view) => showCall({ arguments: {}, run: {} }, effect, view(context)).effect;

test("sample rows are masked by column, and revealed but for their secrets", () => {
  const before = { id: 7, name: "홍길동", phone: "010-2345-6789", password: "Zx9kQ2mVb7Lp", tier: "VIP" };
  const sentence = "Deletes 1,247 of 5,000 rows in customers";
  const effect = { kind: "sql", sentence, target: { table: "customers" }, samples: [{ before }] };
  const hidden = { ...before, password: "[hidden:secret]" };

  expect(show(effect, maskedView)).toMatchObject({
    sentence,
    samples: [{ before: { ...hidden, name: "홍**", phone: "010-****-6789" } }],
  });
  expect(show(effect, revealedView).samples).toEqual([{ before: hidden }]);
});

test("a private key across the lines of a diff is hidden, and the other lines keep their marks", () => {
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const key = pem.trim().split("\n");
  const lines = [" first", ...key.map((line) => `-${line}`), "+second", " third"];
  const effect = { kind: "file", sentence: "", path: "a", entries: [], diff: [{ lines }] };

  const [shown] = show(effect, revealedView).diff;

  expect(shown.lines.join()).not.toContain(key[1]);
  expect(shown.lines.filter((line) => !line.startsWith("-"))).toEqual([" first", "+second", " third"]);
});

test("an HTTP request is masked in its address, headers and body", () => {
  const effect = {
    kind: "http",
    sentence: "",
    url: "https://shop.example/find?email=marta.kowalska%40northwind.org",
    headers: [["x-api-key", "Zx9kQ2mVb7Lp"]],
    body: '{"full_name":"Marta Kowalska"}',
  };
  expect(JSON.stringify(show(effect, maskedView))).not.toMatch(/kowalska|Zx9kQ2mVb7Lp/i);
});

test.each([
  ["application/json", '{"thoughts":"my \\"inner\\" plan","amount":12}'],
  [
    "application/x-www-form-urlencoded",
    "thoughts=my+inner+plan&full_name=%ED%99%8D%EA%B8%B8%EB%8F%99&amount=12",
  ],
])("encoding hides neither a name nor reasoning from masking, in a query or a body of %s", (type, body) => {
  const url = "https://shop.example/find?full_name=%ED%99%8D%EA%B8%B8%EB%8F%99&reasoning=a%20plan&q=a%20b";
  const effect = { kind: "http", sentence: "", url, headers: [["content-type", type]], body };

  const shown = show(effect, maskedView);

  expect(shown.url).toBe("https://shop.example/find?full_name=홍**&reasoning=[hidden:reasoning]&q=a%20b");
  expect(shown.body).toMatch(/^(?!.*(plan|%ED)).*12/);
  expect(show(effect, revealedView)).toMatchObject({ url, body });
});
