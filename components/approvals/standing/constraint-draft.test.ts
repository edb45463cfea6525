import { expect, test } from "vitest";
import { constraintSchema } from "@/lib/approvals/standing/constraints";
import { stringifyJson } from "@/lib/json/stringify";
import { fromConstraintDraft, toConstraintDraft } from "./constraint-draft";

const sent = (value, change) => fromConstraintDraft({ ...toConstraintDraft("a", value), ...change });

test("a masked value is not sent as the one to equal", () => {
  expect(sent("j***@example.com", {})).toEqual({ is: "equal" });
});

test("listed values keep their type and every digit", () => {
  expect(sent("7", { is: "one_of", values: "7\r\n\n8" })).toEqual({ is: "one_of", values: ["7", "8"] });
  expect(stringifyJson(sent(7, { is: "one_of", values: "7\n9007199254740993" }))).toContain(
    "[7,9007199254740993]",
  );
});

test("a bound that is no number is refused, and never dropped", () => {
  expect(constraintSchema.safeParse(sent(7, { is: "range", min: "0", max: "1,000" })).success).toBe(false);
  expect(sent(7, { is: "range", min: " ", max: "10" })).toEqual({ is: "range", max: 10 });
});
