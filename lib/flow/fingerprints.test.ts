import fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "@/lib/masking/engine/steps";
import { recognise } from "./cargo";
import { Collector } from "./collector";
import { readingsOf } from "./decode";
import { Kind } from "./fingerprints/fingerprint";
import { RunMemory } from "./run-memory";

const SEED = [17, 4242] as const;
const settings = { seed: 6, numRuns: 150 };

async function remembering(fill: (collector: Collector) => void) {
  const collector = new Collector(SEED, true);
  fill(collector);
  await collector.takeLongTexts();
  const memory = new RunMemory(SEED);
  const read = { traceId: "read", tool: "crm__find", sourceId: "crm", at: 0, confidential: true };
  memory.add(read, { opensWindow: true, overflowed: false, fingerprints: collector.finish() });
  return async (text: string) => (await recognise({ text }, memory, 1)).flat().map(({ kind }) => kind);
}

const word = fc.stringMatching(/^[g-z]{5,9}$/);
const separator = fc.constantFrom(" ", "  ", ", ", "\n", "-", "_", " / ", "\u200b");
const encodings = fc.constantFrom(
  (text) => text,
  (text) => text.toUpperCase(),
  (text) => encodeURIComponent(text),
  (text) => encodeURIComponent(encodeURIComponent(text)),
  (text) => Buffer.from(text).toString("base64"),
  (text) => `https://example.com/x/${Buffer.from(text).toString("base64url")}`,
  (text) => Buffer.from(text).toString("base64").replace(/.{20}/g, "$&\n"),
  (text) => Buffer.from(text).toString("hex"),
);

test("any sixteen words of a text are recognised, however they are spaced and encoded", async () => {
  const words = fc.array(word, { minLength: 40, maxLength: 80 });
  await fc.assert(
    fc.asyncProperty(words, fc.nat(24), separator, encodings, async (text, start, between, encode) => {
      const kindsIn = await remembering((collector) => collector.text(text.join(" ")));
      expect(await kindsIn(encode(text.slice(start, start + 16).join(between)))).toContain(Kind.passage);
    }),
    settings,
  );
});

test("a personal value is recognised amid other words, and other values are not", async () => {
  await fc.assert(
    fc.asyncProperty(word, word, word, encodings, async (user, domain, noise, encode) => {
      const kindsIn = await remembering((collector) =>
        collector.value("email", `${user}@${domain}.org`, "x***"),
      );
      expect(await kindsIn(encode(`${noise} ${user}@${domain}.org ${noise}`))).toContain(Kind.personal);
      expect(await kindsIn(encode(`${noise} ${user}a@${domain}.org`))).toEqual([]);
    }),
    settings,
  );
});

test("ids and times leave no fingerprint", async () => {
  await fc.assert(
    fc.asyncProperty(fc.uuid(), fc.date({ noInvalidDate: true }), async (id, date) => {
      const texts = [id, date.toISOString(), `${id} ${date.getTime()}`];
      const kindsIn = await remembering((collector) => texts.forEach(collector.text, collector));
      expect(await kindsIn(texts.join(" "))).toEqual([]);
    }),
    settings,
  );
});

test("a first name or a city alone singles nobody out, and two name columns together do", async () => {
  const kindsIn = await remembering((collector) => {
    collector.value("name", "Mark", "M***");
    collector.value("name", "Price", "P***");
    collector.value("address", "San Francisco", "[***]");
  });
  expect(await kindsIn("Mark it done. The price is for San Francisco. **m** *** [***]")).toEqual([]);
  expect(await kindsIn("PRICE Mark")).toEqual([Kind.personal]);
});

test("an address is recognised by its street, with or without its town", async () => {
  const kindsIn = await remembering((collector) =>
    collector.value("address", "14 Alder Road, Leeds", "[***]"),
  );
  expect(await kindsIn("Ship to 14 Alder Road")).toEqual([Kind.personal]);
  expect(await kindsIn("Ship to 114 Alder Road, Leeds")).toEqual([]);
});

test("Korean and Japanese passages are recognised, and so is the end of a very long text", async () => {
  const korean = "부산 물류센터는 내년 봄부터 외주 인력으로 전환하며 한진 입찰은 예산 이하로 마감될 전망이다";
  const japanese =
    "釜山の倉庫は来春から外部委託に切り替え韓進の入札は予算以下で締め切られる見込みで社外秘とする";
  const ending = "Procurement expects the Hanjin tender to close below budget";
  const kindsIn = await remembering((collector) => {
    collector.text(korean);
    collector.text(japanese);
    collector.text(`${"and so on. ".repeat(50_000)}${ending}`);
  });
  for (const quoted of [`참고: ${korean}`, `ご参考まで${japanese}`, ending]) {
    expect(await kindsIn(quoted), quoted).not.toEqual([]);
  }
});

test("decoding never gives more than a few times its input", () => {
  const pieces = fc.constantFrom("%41", "%25", "QUFB", "41", "/", "\\u0041", "&#65;", "\n", "=", "a");
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 400, size: "max" }), (parts) => {
      const text = parts.join("");
      expect(finish(readingsOf(text)).join("").length).toBeLessThanOrEqual(text.length * 32);
    }),
    settings,
  );
});
