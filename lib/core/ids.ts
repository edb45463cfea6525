import { randomUUID } from "node:crypto";

type IdPrefix =
  | "agt"
  | "apr"
  | "call"
  | "chn"
  | "ctr"
  | "con"
  | "fnd"
  | "grt"
  | "ntf"
  | "prc"
  | "prv"
  | "run"
  | "ses"
  | "acct"
  | "src"
  | "sta"
  | "team"
  | "tok"
  | "tool"
  | "usr";

/** Ids sort by time, which keeps index writes cheap and gives lists their order. They are not secrets. */
export function newId(prefix: IdPrefix, now: number): string {
  return firstIdAt(prefix, now) + randomUUID().slice(-12);
}

/** Sorts after every id that was made earlier, and before all others. */
export function firstIdAt(prefix: IdPrefix, time: number): string {
  return `${prefix}_${time.toString(36).padStart(9, "0")}`;
}

export function isId(prefix: IdPrefix, text: string): boolean {
  return text.startsWith(`${prefix}_`) && /^[a-z]+_[0-9a-z]{21}$/.test(text);
}
