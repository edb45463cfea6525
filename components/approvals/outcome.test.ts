import { expect, test } from "vitest";
import { outcomeOf } from "./outcome";

test.each([
  [{ callStatus: "approved" }, false, "about to run"],
  [{ callStatus: "approved" }, true, "waiting for its source"],
  [{ callStatus: "approved", awaitsRetry: true }, true, "waiting for its caller"],
  [{ callStatus: "pending", supersededBy: "apr_2" }, false, "held again"],
  [{ callStatus: "rejected", supersededBy: "apr_2" }, false, "held again"],
  [{ callStatus: "denied", callCode: "TOOL_CHANGED" }, false, "judged again. It did not run"],
  [{ callStatus: "unknown", callCode: "OUTCOME_UNKNOWN" }, false, "may have happened"],
])("%o, source down: %s", (approval, sourceIsDown, words) => {
  const { title, detail } = outcomeOf(approval, sourceIsDown);
  expect(`${title} ${detail}`).toContain(words);
});
