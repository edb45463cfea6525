import { setImmediate as yieldToCalls } from "node:timers/promises";
import type { Content } from "@/lib/db/generated/enums";
import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import { isBinary, textInBinary } from "../binary";
import { CLOSE_READING, defuseText, PIECE } from "./defuse-text";
import type { Finding } from "./finding";
import { mayHoldAnything } from "./inspect";
import { noticeFor } from "./notice";
import { Tally } from "./tally";

export interface Defused {
  /** The same object, if nothing was changed. */
  value: Json;
  findings: Finding[];
  /** A few words around each change, as the agent gets them. */
  altered: string[];
  /** For beside the result. It starts with a stable code. */
  notice?: string;
}

/** Work is counted in characters ruled out. This much takes a few milliseconds. */
const WORK_PER_TURN = 1_000_000;
const LONGEST_TURN_MS = 4;
const WORK_PER_VALUE = 16;

/** Finds what was planted in a result, error or message. Only a large value gives a promise, and lets other calls run. */
export function defuse(value: Json, content: Content): Defused | Promise<Defused> {
  if (workLeftIfClean(value, WORK_PER_TURN) >= 0) return { value, findings: [], altered: [] };
  const steps = defusing(value, content);
  return takeTurn(steps) ?? finish(steps);
}

/** Like `defuse`, in one go. */
export function defuseNow(value: Json, content: Content): Defused {
  if (workLeftIfClean(value, WORK_PER_TURN) >= 0) return { value, findings: [], altered: [] };
  const steps = defusing(value, content);
  for (;;) {
    const defused = takeTurn(steps);
    if (defused) return defused;
  }
}

function takeTurn(steps: Generator<number, Defused>): Defused | undefined {
  const began = performance.now();
  for (let work = 0; work < WORK_PER_TURN; ) {
    const step = steps.next();
    if (step.done) return step.value;
    work += step.value;
    // Text that is dense with near misses costs more than its length says.
    if (step.value > PIECE * CLOSE_READING && performance.now() - began > LONGEST_TURN_MS) break;
  }
  return undefined;
}

async function finish(steps: Generator<number, Defused>): Promise<Defused> {
  for (;;) {
    await yieldToCalls();
    const defused = takeTurn(steps);
    if (defused) return defused;
  }
}

/** The path of nearly every result. Negative if the value may hold something, or is too large to tell. */
function workLeftIfClean(value: Json | undefined, work: number): number {
  if (typeof value === "string") {
    return value.length > work || mayHoldAnything(value) ? -1 : work - value.length - WORK_PER_VALUE;
  }
  let left = work - WORK_PER_VALUE;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && left >= 0; index++)
      left = workLeftIfClean(value[index], left);
  } else if (isJsonObject(value)) {
    for (const key in value) {
      if (isBinary(value, key)) return -1;
      left = workLeftIfClean(value[key], workLeftIfClean(key, left));
      if (left < 0) break;
    }
  }
  return left;
}

function* defusing(original: Json, content: Content): Generator<number, Defused> {
  const tally = new Tally();
  const rewrites = content !== "code";

  function* visit(value: Json): Generator<number, Json> {
    if (typeof value === "string") return yield* defuseText(value, tally, rewrites);
    const left = workLeftIfClean(value, PIECE);
    yield PIECE - Math.max(0, left);
    if (left >= 0) return value;

    if (Array.isArray(value)) {
      const items: Json[] = [];
      for (const item of value) items.push(yield* visit(item));
      return items.some((item, index) => item !== value[index]) ? items : value;
    }
    return isJsonObject(value) ? yield* visitMembers(value) : value;
  }

  function* visitMembers(object: JsonObject): Generator<number, Json> {
    const members: JsonObject = {};
    let isChanged = false;
    let clashes = 0;
    for (const key of Object.keys(object)) {
      const member = object[key] ?? null;
      const defusedKey = yield* defuseText(key, tally, rewrites);
      let name = defusedKey;
      // Two keys may differ only in what was removed, and neither member may be lost.
      while (name !== key && (Object.hasOwn(object, name) || Object.hasOwn(members, name))) {
        name = `${defusedKey} (${++clashes + 1})`;
      }
      const defused = yield* isBinary(object, key) ? visitBinary(member, object) : visit(member);
      setMember(members, name, defused);
      isChanged ||= name !== key || defused !== member;
    }
    return isChanged ? members : object;
  }

  function* visitBinary(member: Json, { mimeType }: JsonObject): Generator<number, Json> {
    if (typeof member !== "string") return yield* visit(member);
    // The name alone does not make it base64: text under these keys is read like any other.
    const base64 = /[^\w+/=]/.test(member) ? yield* defuseText(member, tally, rewrites) : member;
    const text = textInBinary(base64, mimeType);
    if (text === undefined) return base64;
    const defused = yield* defuseText(text, tally, rewrites);
    return defused === text ? base64 : Buffer.from(defused).toString("base64");
  }

  const value = yield* visit(original);
  const findings = tally.findings();
  return { value, findings, altered: [...tally.altered], notice: noticeFor(findings, rewrites) };
}
