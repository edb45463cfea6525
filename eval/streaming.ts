import { MaskingPolicy } from "@/lib/masking/policy";
import { type MaskOptions, maskValue } from "@/lib/masking/result";
import { defaultMaskingSettings } from "@/lib/masking/settings";
import { StreamMasker } from "@/lib/masking/stream/masker";
import { percent } from "./report";

/** About one token. */
const CHUNK = 4;

const options: MaskOptions = { content: "records", profile: new MaskingPolicy(defaultMaskingSettings).full };

/** What masking a text as it arrives costs: in values that it misses, and in text that it holds back. */
export function describeStreaming(samples: { text: string; values: string[] }[]): string {
  const altered = (mask: (text: string) => string) =>
    samples.flatMap(({ text, values }) => {
      const masked = mask(text);
      return values.filter((value) => !masked.includes(value));
    }).length;
  const total = samples.flatMap(({ values }) => values).length;
  const inStream = percent(altered(maskAsStream), total);
  const atOnce = percent(
    altered((text) => maskValue(text, options).result),
    total,
  );

  const held = samples.flatMap(({ text }) => heldAfterEachChunk(text)).sort((a, b) => a - b);
  const at = (share: number) => held[Math.floor(share * (held.length - 1))];
  return `${inStream} of ${total} values are masked (${atOnce} as a tool's result). Characters held back: median ${at(0.5)}, 95th percentile ${at(0.95)}, most ${at(1)}.`;
}

function maskAsStream(text: string): string {
  const pieces: string[] = [];
  const masker = new StreamMasker(options, (piece) => pieces.push(piece));
  masker.push(text);
  masker.end();
  return pieces.join("");
}

/** Values are kept, so that what is released is as long as what it was. */
function heldAfterEachChunk(text: string): number[] {
  let held = 0;
  const masker = new StreamMasker({ ...options, keeps: () => true }, (piece) => {
    held -= piece.length;
  });
  return Array.from({ length: Math.ceil(text.length / CHUNK) }, (_, index) => {
    const chunk = text.slice(index * CHUNK, (index + 1) * CHUNK);
    held += chunk.length;
    masker.push(chunk);
    return held;
  });
}
