import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecrets, findSensitive } from "./find";

/** The beginnings of values, and the characters on which patterns branch. */
const PIECES = [
  ..."a A 1 0 . - : @ / + ( ) = & \" ' \\ * _ 김 민 로 동 １ 😀 \ud800 \u0001".split(" "),
  ...[
    " ",
    "\n",
    "Aa ",
    "John ",
    "Dr. ",
    "1 Main St ",
    "010-",
    "1234",
    "DE89",
    "a@b.co",
    "://a:",
    "eyJ",
    "sk-",
  ],
  ...[
    "password=",
    "token: ",
    "Bearer ",
    "passport ",
    "born ",
    "phone no ",
    "my name is ",
    "서울시 ",
    "성명: ",
  ],
  ...["-----BEGIN PRIVATE KEY-----", "\nComment: ", "a1B2c3D4e5F6g7H8", "-----END PRIVATE KEY-----"],
];
const pieces = (maxLength) =>
  fc
    .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength, size: "max" })
    .map((parts) => parts.join(""));

function expectWellFormed(text, spans) {
  const misplaced = spans.filter(
    ({ start, end }, index) => start < (spans[index - 1]?.end ?? 0) || end <= start || end > text.length,
  );
  expect(misplaced).toEqual([]);
}

test("spans are sorted, apart and within the text, and no secret is lost to another type", () => {
  fc.assert(
    fc.property(pieces(40), (text) => {
      const spans = findSensitive(text);
      expectWellFormed(text, spans);
      const secrets = spans.filter(({ type }) => type === "secret");
      for (const { start, end } of findSecrets(text)) {
        expect(secrets.some((span) => span.start <= start && span.end >= end)).toBe(true);
      }
    }),
    { seed: 6, numRuns: 2000 },
  );
});

// Work that grew with the square of these lengths would take minutes, far past the test's time limit.
test("long repetitions of hostile pieces come to an end", () => {
  const check = (unit) => {
    const text = `a@:.1 A김 123456 ${unit.repeat(100_000 / unit.length)}`;
    expectWellFormed(text, findSensitive(text));
  };
  PIECES.forEach(check);
  fc.assert(fc.property(pieces(4), check), { seed: 6, numRuns: 30 });
});

test("a millisecond timestamp or a UUID is never a finding, whatever stands beside it", () => {
  const timestamp = fc.integer({ min: 1_000_000_000_000, max: 2_000_000_000_000 }).map(String);
  const lead = fc.constantFrom("", "at ", "card charged at ", "결제 시각 ", "7,", '{"created":');
  fc.assert(
    fc.property(lead, fc.oneof(timestamp, fc.uuid()), (before, value) => {
      expect(findSensitive(`${before}${value} ok`)).toEqual([]);
    }),
    { seed: 20, numRuns: 10_000 },
  );
});
