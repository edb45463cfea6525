import { expect, test } from "vitest";
import { findMasks, findPseudonyms, formatPseudonym, partialMask } from "./masks";

test.each([
  ["name", "홍길동", "홍**"],
  ["name", "Ann Zorp", "A*** Z***"],
  ["email", "zorp@acme.io", "z***@acme.io"],
  ["phone", "010-9876-1234", "010-****-1234"],
  ["phone", "(415)5550132", "(415)***0132"],
  ["phone", "+55 (12) 3923-5555", "+55 (**) ****-5555"],
  ["card", "4111 1111 1111 1111", "**** **** **** 1111"],
  ["iban", "DE89370400440532013000", "DE****************3000"],
  ["bank_account", "110-123-456789", "***-***-**6789"],
  ["ssn", "536-22-1234", "***-**-1234"],
  ["resident_number", "850315-2345678", "85****-*******"],
  ["passport", "M12345678", "M******78"],
  ["licence", "11-22-333333-44", "1*-**-******-44"],
  ["ip_address", "203.0.113.9", "203.0.***.***"],
  ["ip_address", "2001:db8::1", "2001:****:****"],
  ["address", "1 Zorp Street", "[***]"],
  ["birth_date", "15/03/1985", "1985-**-**"],
  ["secret", "hunter2", "[hidden:secret]"],
] as const)("the %s %s is shown as %s, and recognised", (type, raw, mask) => {
  expect(partialMask(type, raw)).toBe(mask);
  expect(partialMask(type, mask)).toBe(mask);
  for (const text of [`to ${mask}, then`, `**Who:** ${mask}`, `'${mask}'`]) {
    expect(findMasks(text).map(({ start, end }) => text.slice(start, end))).toEqual([mask]);
  }
});

test.each([
  "**bold** and ***both*** and **a** or ***I*** and ***2024***",
  "**중요** 그리고 **제 1 장** 입니다 **홍길동**",
  "src/**/*.ts a/** **/x",
  "****\n* * * * 12\n/**********/",
  "x**2 + f(**kwargs) [hidden] { display: none }",
])("%j holds no mask", (text) => expect(findMasks(text)).toEqual([]));

test("a pseudonym is found in quotes, before a particle and in capitals", () => {
  const [mail, name] = [
    formatPseudonym("email", "0f".repeat(32)),
    formatPseudonym("bank_account", "1e".repeat(32)),
  ];
  expect(mail).toBe("pii_0f0f0f0f0f0f0f0f@masked.invalid");
  expect(
    findPseudonyms(`'${mail.toUpperCase()}' ${name}입니다 pii_name_short`).map(({ pseudonym }) => pseudonym),
  ).toEqual([mail, name]);
});
