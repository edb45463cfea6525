// Browser code may import this file.

import type { FlowDetails, InspectionDetails, TraceStatus } from "@/lib/records/entry";

/** One turn of the model, or one call of a tool, as it stands now. */
export interface Step {
  /** Counts the steps of one answer. A later event with the same number replaces this one. */
  number: number;
  kind: "model" | "tool";
  name: string;
  status: TraceStatus;
  /** A tool's, as JSON text, masked as in its trace. */
  arguments?: string;
  traceId?: string;
  approvalId?: string;
  code?: string;
  verdict?: string;
  /** The names of the rules that gave the verdict. */
  rules?: string[];
  flow?: FlowDetails;
  observed?: string[];
  inspection?: InspectionDetails;
  /** What the guards did, each in a few words. */
  notes?: string[];
  micros?: number;
}

export interface ChatEvent {
  step?: Step;
  /** Words from the model, as its guard left them. */
  said?: string;
  /** Messages that the model has to be sent again, as JSON text. The browser keeps them, since the server does not. */
  history?: string;
}

export interface Ending {
  /** The model was still calling tools when its turns were used up. */
  ranOutOfSteps: boolean;
  /** Why the model gave no reply. */
  failure?: string;
}

export interface Suggestion {
  title: string;
  prompt: string;
  shows: string;
}
