import type { Attendance } from "@/lib/gate/call";
import type { JsonObject } from "@/lib/json/value";
import type { Dialect } from "../dialects/dialect";

/** One call to a model, however it reached the gate. */
export interface TurnRequest extends Pick<Attendance, "onHeld"> {
  dialect: Dialect;
  /** The provider's name. */
  provider: string;
  /** It is changed into what the provider gets. */
  body: JsonObject;
  /** Of the body's JSON text. */
  bytes: number;
  /** Set if it only counts the request's tokens: the path at which the provider does that. */
  countPath?: string;
  query?: string;
  header(name: string): string | undefined;
  /** `left` aborts when the caller has gone. */
  connection: { readonly left: AbortSignal };
}

/** Where the events of a streamed reply go. */
export interface Outlet {
  send(event: JsonObject): void;
  /** A promise while the caller is behind. It resolves also when the caller leaves. */
  ready(): Promise<void> | undefined;
}
