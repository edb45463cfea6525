import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { Answer } from "./call";

export function sealAnswer(keys: Keys, callId: string, answer: Answer): Sealed {
  return keys.seal(`answer of ${callId}`, stringifyJson(answer));
}

export function openAnswer(keys: Keys, callId: string, sealed: Uint8Array): Answer {
  return parseStored(keys.open(`answer of ${callId}`, sealed));
}
