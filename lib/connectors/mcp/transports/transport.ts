import type { SourceFault } from "../../connector";
import { unavailable } from "../../faults";
import type { TokenHost } from "../../oauth/tokens";
import type { Outline } from "./outline";

export const SESSION_ENDED = unavailable("The source has ended the session.");

/** One request on its way to the source. */
export interface Exchange {
  readonly id: number;
  /** The transport sets it when the first byte may have left, and clears it only on proof that nothing ran. */
  sent: boolean;
  readonly settled: boolean;
  /** For HTTP alone. */
  readonly headers?: Record<string, string>;
  /** A transport that holds something for this request sets it, to hear that the request has settled. */
  release?(how: "answered" | "abandoned"): void;
  /** Does nothing once the request has settled. */
  fail(fault: SourceFault): void;
}

/** A message's text, or its outline if it was too large to keep. */
export type Frame = string | Outline;

export interface TransportHost extends TokenHost {
  maxMessageBytes(): number;
  /** `via` is the request on whose own stream the frame came, where the transport has such streams. */
  onFrame(frame: Frame, via?: Exchange): void;
  /** Nothing more can be sent. No fault is given when a healthy source has ended the session. */
  onEnded(fault?: SourceFault): void;
  /** Nothing more will arrive, so requests in flight fail. */
  onSilenced(fault: SourceFault): void;
}

export interface Transport {
  request(text: string, exchange: Exchange): void;
  /** Sends a notification or a response, as best it can. Never rejects. */
  tell(text: string): Promise<void>;
  /** Resolves when nothing that it started is left running. */
  close(): Promise<void>;
}
