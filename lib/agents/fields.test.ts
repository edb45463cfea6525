import { expect, test } from "vitest";
import { nameSchema } from "./fields";

test("a name may hold combining marks, and is the same however its accents were typed", () => {
  for (const name of ["équipe", "지원", "सहायता"]) expect(nameSchema.parse(name.normalize("NFD"))).toBe(name);
  expect(nameSchema.safeParse("\u0301a").success).toBe(false);
});
