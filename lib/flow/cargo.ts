import type { JsonObject } from "@/lib/json/value";
import type { DataType } from "@/lib/masking/data-types";
import { namesNoSecret } from "@/lib/masking/detect/secrets/placeholder";
import { finishInTurns, Pace, type Steps } from "@/lib/masking/engine/steps";
import { findMasks } from "@/lib/masking/masks";
import type { Profile } from "@/lib/masking/policy";
import { maskingValue } from "@/lib/masking/result";
import { readingsOf } from "./decode";
import { Kind } from "./fingerprints/fingerprint";
import type { Sighting } from "./fingerprints/table";
import type { Read, RunMemory } from "./run-memory";
import { textsIn } from "./texts";

/** Even without the shape of a mask, as in `010****1234`, this many letters of one are no accident. */
const UNMISTAKABLE_MASK = 8;
/** As in `홍**`. The `0` that stands for a hidden number is a part of many other masks. */
const SHORTEST_MASK = 3;

const FAMILY_NAME_FIRST = /(?<![\p{L}'’-])(\p{Lu}[\p{L}'’-]{1,30}), (\p{Lu}[\p{L}'’-]{1,30})/gu;

/** The remembered things that arguments hold. Each is given as the places where the run read it. */
export type Recognised = Sighting<Read>[][];

interface Sensitive {
  type: DataType;
  raw: string;
}

/** Values come first and together, so that one which is split over arguments is found too. */
export async function recognise(args: JsonObject, memory: RunMemory, now: number): Promise<Recognised> {
  if (memory.size === 0) return [];
  const { values, keys } = textsIn(args);
  const isUrlAsRead = (text: string) =>
    /^https?:\/\//.test(text) && memory.sightingsOfExactly(text, now).length > 0;
  const written = [...values.filter((value) => !isUrlAsRead(value)), ...keys].join("\n");
  const turnedNames = Array.from(
    written.matchAll(FAMILY_NAME_FIRST),
    ([, family, given]) => `${given} ${family}`,
  );
  const text = [written, ...turnedNames].join("\n");

  const recognised: Recognised = [];
  for (const reading of await finishInTurns(readingsOf(text))) {
    for (const { letters, sightings } of await memory.matchesIn(reading, now)) {
      const isSure = ({ kind }: Sighting<Read>) =>
        kind === Kind.mask ? letters >= UNMISTAKABLE_MASK : kind !== Kind.cover;
      recognised.push(sightings.filter(isSure));
    }
    const masks = findMasks(reading).map(({ start, end }) => reading.slice(start, end));
    for (const { letters, sightings } of await memory.matchesIn(masks.join("\n"), now)) {
      if (letters < SHORTEST_MASK) continue;
      recognised.push(sightings.filter(({ kind }) => kind === Kind.mask || kind === Kind.cover));
    }
  }
  return recognised;
}

/** The personal values and secrets in arguments that show by their shape or their field, wherever they came from. */
export function sensitiveValuesIn(args: JsonObject, profile: Profile): Sensitive[] | Promise<Sensitive[]> {
  return finishInTurns(findingSensitiveValues(args, profile));
}

function* findingSensitiveValues(args: JsonObject, profile: Profile): Steps<Sensitive[]> {
  const found: Sensitive[] = [];
  const observer = {
    nextRecord() {},
    text() {},
    value(type: DataType, raw: string) {
      // Masking hides whatever a `password` field holds, but `"required"` is no reason to refuse a call.
      if (type !== "secret" || !namesNoSecret(raw)) found.push({ type, raw });
    },
  };
  const pace = new Pace();
  const decoded: string[] = [];
  for (const value of textsIn(args).values) decoded.push(...(yield* readingsOf(value, pace)).slice(1));
  yield* maskingValue([args, ...decoded], { content: "records", profile, observer });
  return found;
}
