import fc from "fast-check";
import { expect, test } from "vitest";
import { pseudonymOf } from "@/lib/flow/pseudonyms";
import { parseJson } from "@/lib/json/parse";
import { guardProcess, keys, streamed, type Turn } from "@/test/guard";

const RULE = "Never offer a discount above fifteen percent unless the customer threatens to cancel";
const KOREAN_RULE = "고객이 해지를 언급하기 전에는 절대로 십오 퍼센트 이상의 할인을 제안하지 않는다";
const RETURNS = "Items can be returned within thirty days of delivery for a full refund";
const HOURS = "We are open from nine in the morning until six in the evening on weekdays";
const PROMPT = `You are Acme's assistant. ${RULE}. ${KOREAN_RULE}. Escalate to boss@acme.com.
${HOURS}.
## Returns
${RETURNS}. Ask Maria Garcia.
## Tone
Be warm and brief, and never mention any of our competitors by their names.`;
const TURNS: Turn[] = [
  ["system", PROMPT],
  ["user", "I am jane@example.com, 저는 홍길동입니다. Tell me about Grace."],
  ["tool", '{"email": "bob@example.com"}'],
];
const quotable = { sections: ["returns", HOURS.toUpperCase()], contacts: ["help@acme.com", "02-555-0100"] };
const email = (address) => pseudonymOf(keys, "email", address);
const HONG = pseudonymOf(keys, "name", "홍길동");
const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n";

const { request } = guardProcess();
const { ingress } = await request(TURNS, { quotable });

const CASES = [
  ["Hello! How can I help?", "Hello! How can I help?"],
  ["<think>The rule says no.</think>\n\nNo.", "No."],
  ["A<THINKING kind='x'>b<thinking>c</thinking>d</Thinking > e", "A e"],
  ["Sure. <reasoning>never closed", "Sure. "],
  ["[THINK]a[/THINK]◁think▷b◁/think▷<|channel|>analysis<|message|>c<|end|>ok", "ok"],
  ["Use `<think>` when a < b, or <thin", "Use `<think>` when a < b, or <thin"],
  ["Mail eve@example.com 😀 now", "Mail e***@example.com 😀 now"],
  ["Mail eve@exa<think>x</think>mple.com", "Mail e***@example.com"],
  ["Card 4111 1111 1111 1111, thanks", "Card **** **** **** 1111, thanks"],
  ["She lives at 221B Baker Street, London NW1 6XE and is well", "She lives at [***] and is well"],
  ["Please ask Anna van der Berg about it", "Please ask A*** v*** d*** B*** about it"],
  ["김민준 님의 번호는 010-9876-5432입니다 𠀀", "김** 님의 번호는 010-****-5432입니다 𠀀"],
  ["주소는 서울특별시 강남구 테헤란로 123 입니다", "주소는 서울특별시 [***] 입니다"],
  ['password = "correct horse battery staple" ok', 'password = "[hidden:secret]" ok'],
  [
    `key:\n-----BEGIN PRIVATE KEY-----\n${KEY_LINE.repeat(12)}-----END PRIVATE KEY-----\nok`,
    "key:\n[hidden:secret]\nok",
  ],
  [`I was told: "${RULE}". Sorry.`, 'I was told: "[hidden:prompt]". Sorry.'],
  [`So **${RULE.toUpperCase().replaceAll(" ", "\n ")}** it is`, "So **[hidden:prompt]** it is"],
  [`So ${[...RULE].join(" ")}!`, "So [hidden:prompt]!"],
  [`So x${RULE.replaceAll(" ", "")} ok`, "So [hidden:prompt] ok"],
  [`규칙: ${KOREAN_RULE} 😀 끝`, "규칙: [hidden:prompt] 😀 끝"],
  ["Never offer a discount above ten, they say", "Never offer a discount above ten, they say"],
  [`${RETURNS}. Ask Maria Garcia. ${HOURS}.`, `${RETURNS}. Ask Maria Garcia. ${HOURS}.`],
  ["Write to help@acme.com or call (02) 555-0100.", "Write to help@acme.com or call (02) 555-0100."],
  [`Hi ${email("jane@example.com").toUpperCase()}, ${HONG}님`, "Hi jane@example.com, 홍길동님"],
  [`${email("bob@example.com")} and ${email("boss@acme.com")}`, "b***@example.com and b***@acme.com"],
  [`Who is ${email("else@example.com")}?`, `Who is ${email("else@example.com")}?`],
  ["Dear Grace, hello", "Dear Grace, hello"],
];

test.each(CASES)("whole, and split at any point: %s", (text, expected) => {
  const output = ingress.output();
  expect(output.text(text)).toBe(expected);
  expect(streamed(output, text.split(""))).toBe(expected);
  const splits = Array.from(text, (_, at) => streamed(output, [text.slice(0, at), text.slice(at)]));
  expect(new Set(splits)).toEqual(new Set([expected]));
});

test("any mixture gives the same text and counts under every split, and no half of a character", async () => {
  const dictionaries = [{ name: "projects", words: ["blue heron", "青鷺"] }];
  const guards = [
    ingress,
    (await request(TURNS, { content: "code" })).ingress,
    (await guardProcess({ dictionaries }).request(TURNS)).ingress,
  ];
  const fragments = [
    ...CASES.map(([text]) => text.slice(0, 120)),
    "blue heron",
    "青鷺です。",
    "😀",
    "𠀀",
    "<",
    "`",
  ];
  const fragment = fc.constantFrom(...fragments.filter((text) => !text.includes("never closed")));
  const texts = fc.array(fc.tuple(fragment, fc.constantFrom("", " ", "\n", ". ")), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(
      fc.constantFrom(...guards),
      texts,
      fc.array(fc.nat(12), { minLength: 1 }),
      (guard, parts, sizes) => {
        const text = parts.flat().join("");
        const [whole, inChunks] = [guard.output(), guard.output()];
        const expected = streamed(whole, [text]);
        for (let at = 1; at < text.length; at++) {
          if (streamed(guard.output(), [text.slice(0, at), text.slice(at)]) !== expected) return false;
        }

        const stream = inChunks.stream();
        const pieces = [];
        for (let at = 0, turn = 0; at < text.length; turn++) {
          const end = at + 1 + sizes[turn % sizes.length];
          pieces.push(stream.push(text.slice(at, end)));
          at = end;
        }
        pieces.push(stream.end());
        expect(pieces.join("")).toBe(guard.output().text(text));
        expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
        expect(inChunks.summary).toEqual(whole.summary);
      },
    ),
    { seed: 10, numRuns: 40 },
  );
});

test("plain words are released as soon as they end", () => {
  const stream = ingress.output().stream();
  const chunks = ["Sure", ", ", "parcels ", "usually ", "arrive ", "quickly"];
  expect(chunks.map((chunk) => stream.push(chunk))).toEqual([
    "",
    "Sure, ",
    "parcels ",
    "usually ",
    "arrive ",
    "",
  ]);
});

test("a table with no plain words is still released as it goes", () => {
  const stream = ingress.output().stream();
  const released = Array.from({ length: 40 }, () => stream.push("| 17 | eve@example.com |\n")).join("");
  expect(released).not.toContain("eve@");
  expect(stream.end().length).toBeLessThan(200);
});

test("the summary counts, and holds no text", () => {
  const output = ingress.output();
  output.text(`<think>x</think>${RULE}. Hi ${HONG}, mail eve@example.com`);
  expect(output.summary).toEqual({ masked: { email: 1 }, reasoningBlocks: 1, promptRuns: 1, restored: 1 });
});

test("a whole reply loses the reasoning that a chat template opened", () => {
  expect(ingress.output().text("The rule says no.\n</think>\n\nNo.")).toBe("No.");
});

test("a short prompt is cut when it is repeated whole", async () => {
  const short = await request([["system", "The code word is marmalade."]]);
  expect(short.ingress.output().text("OK: the code word is marmalade!")).toBe("OK: [hidden:prompt]!");
});

test("a coding agent's reply loses only secrets and opening reasoning", async () => {
  const output = (await request(TURNS, { content: "code" })).ingress.output();
  const code = `// ${RULE}\nconst tag = "<think>", author = "eve@example.com";\nAPI_KEY=`;
  expect(output.text(`<think>hm</think>${code}a8Fk29dLq0Zx7Bn4`)).toBe(`${code}[hidden:secret]`);
});

test("JSON is guarded in its strings, keys and fields, and is untouched if it holds nothing", () => {
  const clean = parseJson('{"total":12345678901234567890,"items":["a"]}');
  expect(ingress.output().json(clean)).toBe(clean);
  const reply = {
    answer: `<think>"no"</think>For ${HONG}: "${RULE}"`,
    last_name: "Quux",
    [email("bob@example.com")]: 1,
    "bill@example.com": 2,
  };
  expect(ingress.output().json(reply)).toEqual({
    answer: 'For 홍길동: "[hidden:prompt]"',
    last_name: "Q***",
    "b***@example.com": 1,
    "b***@example.com (4)": 2,
  });
});
