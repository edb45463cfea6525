import type { Action } from "@/components/ui/action-result";
import type { StandingRequest } from "@/lib/approvals/standing/request";

/** A `CallPreview` as JSON text, which keeps numbers exact, and the revision that it is of. */
export interface PreviewText {
  revision: number;
  text: string;
}

export interface CardActions {
  decide: Action;
  /** Gives the revision that the edit made. */
  edit: Action<number>;
  read: Action<PreviewText>;
  reveal: Action<PreviewText>;
  propose: Action<StandingRequest>;
  dismiss: Action;
}
