import type { ExactNumber, Json } from "@/lib/json/value";

export const STRICT_MODES = ["openai", "anthropic"] as const;
export type StrictMode = (typeof STRICT_MODES)[number];

export const RANGES = [
  { lower: "minimum", upper: "maximum", type: "number" },
  { lower: "minLength", upper: "maxLength", type: "string" },
  { lower: "minItems", upper: "maxItems", type: "array" },
] as const;

export type Bound = (typeof RANGES)[number]["lower" | "upper"];
export const BOUNDS: Bound[] = RANGES.flatMap(({ lower, upper }) => [lower, upper]);

export type Fixed = "subject" | { claim: string } | { value: Json };

/** What an overlay says of one argument, or of the items of a list. */
export interface Narrowing extends Partial<Record<Bound, number | ExactNumber>> {
  description?: string;
  type?: string | string[];
  enum?: Json[];
  pattern?: string;
  required?: boolean;
  /** Only the properties that the schema names may be sent. */
  closed?: boolean;
  hidden?: boolean;
  fixed?: Fixed;
  properties?: Record<string, Narrowing>;
  items?: Narrowing;
}

export interface Overlay extends Pick<Narrowing, "description" | "closed" | "properties"> {
  /** Agents are shown a schema without the constructs that these vendors' strict modes reject. */
  simplifyFor?: StrictMode[];
}

/** The keys that lead to a place in an overlay, as in `["properties", "lines", "items"]`. */
export type Place = string[];

/** The message never quotes a value. */
export interface Fault {
  place: Place;
  message: string;
  /** It asks for more than the schema allows, which has no effect: the schema still applies. */
  widens?: boolean;
}

export function describeFault({ place, message }: Fault): string {
  return `${place.join(".") || "overlay"}: ${message}`;
}

/** Agents neither see it nor may send it. */
export function isRemoved({ hidden, fixed }: Narrowing): boolean {
  return hidden === true || fixed !== undefined;
}

/** The narrowing itself, then every one within it. */
export function* narrowingsIn(narrowing: Narrowing, place: Place = []): Generator<[Narrowing, Place]> {
  yield [narrowing, place];
  for (const [name, member] of Object.entries(narrowing.properties ?? {})) {
    yield* narrowingsIn(member, [...place, "properties", name]);
  }
  if (narrowing.items) yield* narrowingsIn(narrowing.items, [...place, "items"]);
}

export function hasWithin(narrowing: Narrowing, test: (narrowing: Narrowing) => boolean): boolean {
  for (const [within] of narrowingsIn(narrowing)) if (test(within)) return true;
  return false;
}
