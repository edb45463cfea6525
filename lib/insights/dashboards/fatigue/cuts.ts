import { SECOND } from "@/lib/core/clock";
import type { Decision } from "./decisions";

/** A named part of the decisions. A figure counts it, and the list behind the figure shows it. */
export interface Cut {
  label: string;
  holds(decision: Decision): boolean;
}

const places = (label: string, first: number, last = Infinity): Cut => ({
  label,
  holds: ({ place }) => place !== null && place >= first && place <= last,
});

const looks = (label: string, least: number, under = Infinity): Cut => ({
  label,
  holds: ({ lookedMs }) => lookedMs !== null && lookedMs >= least * SECOND && lookedMs < under * SECOND,
});

export const kinds = {
  approved: { label: "Approvals", holds: ({ approved }) => approved },
  rejected: { label: "Rejections", holds: ({ approved }) => !approved },
  stamped: { label: "Rubber stamps", holds: ({ isRubberStamp }) => isRubberStamp },
  timed: { label: "With a looking time", holds: ({ lookedMs }) => lookedMs !== null },
  timedApproved: {
    label: "Timed approvals",
    holds: ({ approved, lookedMs }) => approved && lookedMs !== null,
  },
  untimed: { label: "Without a looking time", holds: ({ lookedMs }) => lookedMs === null },
} satisfies Record<string, Cut>;

export const stages: Record<string, Cut> = {
  "1": places("1st–5th", 1, 5),
  "6": places("6th–10th", 6, 10),
  "11": places("11th–20th", 11, 20),
  "21": places("21st on", 21),
};

export const lookingTimes: Record<string, Cut> = {
  "0": looks("< 3 s", 0, 3),
  "3": looks("3–10 s", 3, 10),
  "10": looks("10–30 s", 10, 30),
  "30": looks("30–60 s", 30, 60),
  "60": looks("≥ 1 min", 60),
};
