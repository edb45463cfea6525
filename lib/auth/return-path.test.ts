import fc from "fast-check";
import { expect, it } from "vitest";
import { safeReturnPath, signInPath } from "./return-path";

it("keeps a page of the console with its query", () => {
  expect(safeReturnPath("/users?role=admin")).toBe("/users?role=admin");
  expect(signInPath("/users?role=admin")).toBe("/sign-in?next=%2Fusers%3Frole%3Dadmin");
  expect(signInPath(null)).toBe("/sign-in");
});

it.each([
  "https://example.com/a",
  "//example.com/a",
  "/\\example.com/a",
  "/\t/example.com/a",
  "/.//example.com",
  "javascript:alert(1)",
  "/api/auth/signout",
  "/sign-in?next=/users",
  "//[",
  undefined,
])("turns %j into the home page", (wanted) => {
  expect(safeReturnPath(wanted)).toBe("/");
});

it("never leads to another origin", () => {
  const piece = fc.constantFrom(
    "/",
    "\\",
    ".",
    "..",
    "\t",
    "\n",
    "@",
    ":",
    "%2f",
    "%2e",
    "?",
    "#",
    "example.com",
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const path = safeReturnPath(`/${pieces.join("")}`);
      expect(new URL(path, "https://gate.test").origin).toBe("https://gate.test");
    }),
    { seed: 1, numRuns: 3000 },
  );
});
