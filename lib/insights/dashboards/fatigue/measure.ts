import { HOUR } from "@/lib/core/clock";
import type { Calendar } from "../calendar";
import { percentile, share } from "../statistics";
import type { Decision } from "./decisions";

/** What is said of any set of decisions. Those without a looking time are in neither side of the rubber-stamp rate. */
export function measure(decisions: Decision[]) {
  const looks: number[] = [];
  let [approved, stamps, timedApprovals, streak] = [0, 0, 0, 0];
  for (const decision of decisions) {
    if (decision.lookedMs !== null) looks.push(decision.lookedMs);
    if (!decision.approved) continue;
    approved++;
    if (decision.lookedMs !== null) timedApprovals++;
    if (decision.isRubberStamp) stamps++;
    streak = Math.max(streak, decision.streak);
  }
  const waits = decisions.map(({ waitedMs }) => waitedMs);
  return {
    decisions: decisions.length,
    approved,
    rejected: decisions.length - approved,
    approvalRate: share(approved, decisions.length),
    waited: percentile(waits, 0.5),
    timed: looks.length,
    looked: percentile(looks, 0.5),
    timedApprovals,
    stamps,
    stampRate: share(stamps, timedApprovals),
    streak,
  };
}

/** One person's load, from their decisions in order. */
export function pace(decisions: Decision[], calendar: Calendar) {
  let [activeHours, hourEnd, first, busiestHour] = [0, 0, 0, 0];
  for (const [position, { at }] of decisions.entries()) {
    if (at >= hourEnd) {
      activeHours++;
      hourEnd = calendar.startOf("hour", at) + HOUR;
    }
    while (at - (decisions[first]?.at ?? at) >= HOUR) first++;
    busiestHour = Math.max(busiestHour, position - first + 1);
  }
  return { perHour: share(decisions.length, activeHours), busiestHour };
}
