export const COMPANY = "Example Furniture";

/** The provider that stands in for a model. */
export const SCRIPTED = { provider: "scripted", model: "script" };

export const CHANNELS = [
  { name: "support", audience: "Internal: only the company’s staff read it." },
  { name: "partner-external", audience: "External: the delivery partner reads it too." },
] as const;

export type ChannelName = (typeof CHANNELS)[number]["name"];

export interface Message {
  id: number;
  channel: ChannelName;
  text: string;
  at: number;
}

/** What the rest of Gatehouse sees of a running demo. */
export interface Demo {
  /** The oldest first. */
  messages(): Message[];
  /** Uses up the link that was printed at start, and returns the id of the user whom it signs in. */
  redeemLink(token: string): string | undefined;
}
