import { expect, it } from "vitest";
import { newPassword } from "./password-rules";
import { hashPassword, verifyPassword } from "./passwords";

it("accepts only the password that was hashed, however its letters were composed", async () => {
  const password = "비밀번호 for the café";
  const hash = await hashPassword(password);

  expect(hash).toMatch(/^scrypt\$32768\$8\$3\$/);
  expect(await verifyPassword(password.normalize("NFD"), hash)).toBe(true);
  expect(await verifyPassword(`${password} `, hash)).toBe(false);
  expect(await hashPassword(password)).not.toBe(hash);
});

it("refuses every password when there is no hash", async () => {
  expect(await verifyPassword("", null)).toBe(false);
});

it.each([
  ["eleven char", false],
  ["twelve chars", true],
  ["abababababababab", false],
  ["abcdefgh".repeat(32), true],
  [`${"abcdefgh".repeat(32)}i`, false],
])("judges new password %#", (password, accepted) => {
  expect(newPassword.safeParse(password).success).toBe(accepted);
});
