import { expect, test } from "vitest";
import { faultsByArgument } from "./edit-faults";

const REFUSED = "The edit was refused (ARGUMENTS_INVALID), and nothing was changed.";
const faults = (refusal) => Object.fromEntries(faultsByArgument(refusal, ["amount", "items", "note"]));

test("each fault goes to its argument", () => {
  expect(faults(`${REFUSED} /amount must be at most 5. /items/0/sku is required.`)).toEqual({
    amount: "Must be at most 5.",
    items: "/0/sku is required.",
  });
  expect(faults("arguments.note: was changed and still holds a mask. Reveal it")).toEqual({
    note: "Was changed and still holds a mask. Reveal it",
  });
});

test("a refusal that has no field to stand beside is left whole", () => {
  expect(faults(`${REFUSED} The rule “amount” denies it.`)).toEqual({});
  expect(faults(`${REFUSED} /amount must be at most 5. /other is required.`)).toEqual({});
});
