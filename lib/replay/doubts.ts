// Browser code may import this file.

/** Why a replay cannot tell a call's verdict. */
export const doubts = {
  masked: "A rule needs a value that the trace keeps only masked or cut short.",
  erased: "A rule needs arguments that the trace no longer keeps.",
  filled: "A rule needs a value that the gate filled in or changed.",
  run: "A rule needs the run's subject or claims, which are never kept.",
  removed: "A rule needs to know an agent or a tool that has been removed.",
  adjusted: "The call would run with other arguments, and what follows from that was not recorded.",
  decision_point: "A decision point would have to be asked.",
  budget: "What a budget had spent by then is not known.",
  zone: "It would have another zone or content, for which flow control did not check it.",
  flow: "Its run might have read something else before it.",
};

export type Doubt = keyof typeof doubts;
