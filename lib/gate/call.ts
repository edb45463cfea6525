import type { CatalogTool } from "@/lib/catalog/load";
import type { PinnedOffer } from "@/lib/catalog/pin";
import type { CallerChannel, OfferKind, SourceRefusal } from "@/lib/connectors/connector";
import type { Run } from "@/lib/core/run";
import type { HeldStatus } from "@/lib/db/generated/enums";
import type { Lineage } from "@/lib/facts/sql/lineage";
import type { Restorations } from "@/lib/flow/pseudonyms";
import type { JsonObject } from "@/lib/json/value";
import type { Profile } from "@/lib/masking/policy";
import type { Charge } from "@/lib/policy/budgets";
import type { Consent } from "@/lib/receipts/format";
import type { CallDetails, CallIdentity } from "@/lib/records/entry";
import type { callStatuses } from "@/lib/wire/calls";
import type { ClientEntry } from "./client/entries";
import type { Inspector } from "./inspector";
import type { Stopwatch } from "./stopwatch";

/** How long a caller waits for a person, and how to tell that it no longer does. */
export interface Attendance {
  /** Defaults to the agent's `wait`. */
  waitSeconds?: number;
  /** `left` aborts when the caller's connection closes. It is read only for a call that has to wait. */
  connection?: { readonly left: AbortSignal };
  channel?: CallerChannel;
  /** Called when the caller begins to wait for a held call. */
  onHeld?(): void;
  /** Called each time the caller goes back to waiting: at first, and after every vote or other move. */
  onWaiting?(call: HeldState): void;
}

export interface HeldState {
  status: HeldStatus;
  approvalId: string | null;
}

export interface CallRequest extends Attendance {
  /** The interface that it came through. */
  entry: "mcp" | "rest" | "console" | ClientEntry;
  /** Its caller runs it, and can first put it to the person at the terminal. */
  canAsk?: boolean;
  /** Defaults to `tool`. */
  kind?: OfferKind;
  tool: string;
  arguments: JsonObject;
  /** For a tool that the caller runs: the pin of the definition that it has. */
  pin?: string;
  /** For such a tool: the caller's own id for the call, under which it will report the result. */
  reference?: string;
}

/** What the agent is told. `code` and `message` come with every status but `done`. */
export interface Answer {
  status: (typeof callStatuses)[number];
  code?: string;
  /** What happened and what to do next, written for a model. */
  message?: string;
  /** The source's result, also where that is an `isError` one. */
  result?: JsonObject;
  /** The source's own JSON-RPC error. */
  error?: SourceRefusal;
}

export interface Outcome extends Answer {
  id: string;
  approvalId?: string;
}

/** A call that may run. What executes is exactly this, which is what was judged. */
export interface AdmittedCall {
  identity: CallIdentity & { tool: string };
  run: Run;
  /** With the effect of this very call. */
  tool: CatalogTool;
  offer: PinnedOffer;
  /** As they are sent: filled in, changed by rules, and with pseudonyms restored. */
  arguments: JsonObject;
  restorations?: Restorations;
  lineage?: Lineage;
  /** How its result is masked. */
  profile: Profile;
  /** Made when its source first says something. */
  inspector?: Inspector;
  /** From the preview that was approved. The call takes effect only if it still matches. */
  guard?: JsonObject;
  /** Lines that the agent is to read beside the result. */
  notices: string[];
  /** Set if it may run only once the person at the terminal agrees: the messages of the rules that ask. */
  mustAsk?: string[];
  /** Who approved it, if anyone had to. */
  consent?: Consent;
  /** Under which its caller will report the result, if not under its id. */
  reference?: string;
  /** What it has taken from budgets. */
  charges: Charge[];
  stopwatch: Stopwatch;
  /** What was judged, until a record holds it. */
  unrecorded: CallDetails;
  /** Whether a dispatch or a clearance stands for it, which its outcome has to close. */
  dispatched: boolean;
}

/** A result is inspected even if it comes from a tool that has no accepted definition. */
export interface SettlingCall extends Omit<AdmittedCall, "offer"> {
  /** The model gets the result as it was reported, whatever inspection makes of it. */
  isIrreplaceable?: boolean;
}

/** What the next record of a call has to hold. Nothing is handed out twice. */
export function takeDetails(call: SettlingCall): CallDetails {
  const details = { steps: call.stopwatch.take(), ...call.unrecorded };
  call.unrecorded = {};
  return details;
}
