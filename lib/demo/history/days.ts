import { HOUR } from "@/lib/core/clock";
import { sweep } from "@/lib/gate/sweep";
import { runaway } from "./runaway";
import { careful, sit, tired } from "./sittings";
import type { Stage } from "./stage";
import {
  cancelTooMany,
  checkDisputes,
  helpCustomer,
  planCampaign,
  pruneEvents,
  reportStock,
  sofaRefund,
  usualRefund,
  type Work,
} from "./work";

/** The tired approver's sitting, by how many working days ago. Before these it is short. */
const LONG_SITTINGS = [12, 10, 8, 7, 5, 4, 3];

export interface Scene {
  /** Of the day, in this machine's time zone. */
  hour: number;
  play: Work;
}

/** `workdaysAgo` is undefined at a weekend, when only the support agent works. */
export function scenesOf(stage: Stage, workdaysAgo: number | undefined): Scene[] {
  const { dice } = stage;
  const some = (count: number, play: Work, from: number, to: number) =>
    Array.from({ length: count }, () => ({ hour: dice.between(from, to), play }));
  const outOfHours = [...some(1, helpCustomer, 0, 8), ...some(dice.whole(0, 1), helpCustomer, 19, 23)];
  if (workdaysAgo === undefined) return [...outOfHours, ...some(dice.whole(1, 3), helpCustomer, 9, 19)];

  const routine = (count: number) =>
    Array.from({ length: count }, () => dice.oneOf([usualRefund, pruneEvents]));
  const doubtful = workdaysAgo % 2 === 0 ? [dice.oneOf([sofaRefund, cancelTooMany])] : [];
  const morning = [reportStock, ...routine(dice.whole(0, 1)), ...doubtful];
  const afternoon = [
    reportStock,
    ...routine((LONG_SITTINGS[workdaysAgo] ?? 1) - 1),
    ...(runaway[workdaysAgo] ?? []),
  ];
  return [
    ...outOfHours,
    ...some(dice.whole(2, 5), helpCustomer, 9, 18),
    ...some(1, checkDisputes, 8, 9),
    ...some(dice.whole(1, 2), planCampaign, 10, 17),
    ...some(1, () => sit(stage, careful(stage), morning), 9, 12),
    ...some(1, () => sit(stage, tired(stage), afternoon), 14, 17.5),
    ...some(workdaysAgo % 4 === 1 ? 1 : 0, goUnanswered, 19, 20),
  ];
}

/** A request comes when everyone has gone home. */
async function goUnanswered(stage: Stage): Promise<void> {
  await pruneEvents(stage);
  stage.clock.skip(HOUR);
  await sweep(stage.context);
  stage.waiting.clear();
}
