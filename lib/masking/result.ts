import type { Json, JsonObject } from "@/lib/json/value";
import type { DataType } from "./data-types";
import { ResultReader } from "./engine/content";
import { type MaskOptions, type Pass, readThoroughly } from "./engine/pass";
import { finish, finishInTurns, type Steps } from "./engine/steps";
import { maskJson } from "./engine/values";

export type { MaskOptions };

export interface Masked<Result = JsonObject> {
  /** The same object if nothing was changed. */
  result: Result;
  /** How many values of each type were hidden. Those that were kept are not counted. */
  counts: Partial<Record<DataType, number>>;
  /** The kinds of content that could not be read: `image`, `audio` or `blob`. */
  uninspected: string[];
  /** Set if a choice says that the agent must not get this result at all. */
  blockedBy?: DataType | "uninspected";
}

/** Masks the result of a tool, a prompt or a resource. Only a large one gives a promise, and lets other calls run. */
export function maskResult(result: JsonObject, options: MaskOptions): Masked | Promise<Masked> {
  return finishInTurns(masking(options, (pass) => new ResultReader(pass).read(result)));
}

/** Masks any JSON at once: an error, a progress message, a question, or a call's arguments. */
export function maskValue<Value extends Json>(value: Value, options: MaskOptions): Masked<Value> {
  return finish(maskingValue(value, options)) as Masked<Value>;
}

/** The same work in steps, for a value that may be large. */
export function maskingValue(value: Json, options: MaskOptions): Steps<Masked<Json>> {
  return masking(options, (pass) => maskJson(pass, pass.fields.root, undefined, value));
}

function* masking<Result>(options: MaskOptions, read: (pass: Pass) => Steps<Result>): Steps<Masked<Result>> {
  const { masked, pass } = yield* readThoroughly(options, read);
  return { result: masked, counts: pass.counts, uninspected: pass.uninspected, blockedBy: pass.blockedBy };
}
