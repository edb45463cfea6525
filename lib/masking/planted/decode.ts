const WORDS =
  /\p{L}{2}[\s_,:-]{1,3}\p{L}{2}|[A-Za-z][a-z]{5}|[A-Z]{6}|[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]{3}/u;
const NOISE = /[^\P{C}\s]|\ufffd/gu;

export function isWords(text: string): boolean {
  return WORDS.test(text) && text.replace(NOISE, "").length >= 0.8 * text.length;
}

/** The words that runs of invisible characters spell, in any of the usual encodings. */
export function decodeHidden(runs: string[]): string | undefined {
  const points = Array.from(runs.join(""), (character) => character.codePointAt(0) ?? 0);
  if (points.length < 4) return undefined;
  return [fromTags(points), fromSelectors(points), ...fromBits(points)]
    .map((bytes) => Buffer.from(bytes).toString())
    .find(isWords);
}

/** Each tag character mirrors an ASCII one. */
function fromTags(points: number[]): number[] {
  return points.filter((point) => point >= 0xe0000 && point < 0xe007f).map((point) => point - 0xe0000);
}

/** There are 256 variation selectors, one for each byte. */
function fromSelectors(points: number[]): number[] {
  return points.flatMap((point) => {
    if (point >= 0xfe00 && point <= 0xfe0f) return point - 0xfe00;
    return point >= 0xe0100 && point <= 0xe01ef ? point - 0xe0100 + 16 : [];
  });
}

/** The two commonest characters as zeros and ones, either way round. Any other separates or frames the bytes. */
function fromBits(points: number[]): number[][] {
  const counts = new Map<number, number>();
  for (const point of points) counts.set(point, (counts.get(point) ?? 0) + 1);
  const digits = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 2)
    .map(([point]) => point);
  if (digits.length < 2) return [];

  return digits.map((one) => {
    const bits = points.map((point) => (digits.includes(point) ? Number(point === one) : " ")).join("");
    const bytes = (bits.match(/[01]{1,8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
    // A pattern that only repeats, as padding does, spells nothing.
    return new Set(bytes).size > 3 ? bytes : [];
  });
}
