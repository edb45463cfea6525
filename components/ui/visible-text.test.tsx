import fc from "fast-check";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { splitHidden } from "@/lib/core/hidden-characters";
import { VisibleText } from "./visible-text";

const draw = (text: string, multiline = false) =>
  renderToStaticMarkup(<VisibleText text={text} multiline={multiline} />);

it.each(["202E", "2066", "200B", "00A0", "00AD", "3164", "FE0F", "E0041", "001B", "000D", "2028", "D800"])(
  "names U+%s instead of drawing it",
  (hex) => {
    const character = String.fromCodePoint(Number.parseInt(hex, 16));
    const markup = draw(`a${character}b`, true);
    expect(markup).toContain(`U+${hex}</mark>b`);
    expect(markup).not.toContain(character);
  },
);

it("leaves ordinary text alone, and markup inert", () => {
  expect(draw("홍길동 café 🙂\r\n\t<b>", true)).toContain("홍길동 café 🙂\r\n\t&lt;b&gt;");
  expect(draw("one\ntwo")).toContain("U+000A");
});

it("names every hidden character of a flood without an element for each", () => {
  const markup = draw("a\u200b".repeat(20_000));
  expect(markup.match(/U\+200B/g)).toHaveLength(20_000);
  expect(markup.match(/<mark/g)).toHaveLength(1000);
});

it("loses nothing when it splits", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.boolean(), (text, multiline) => {
      expect(
        splitHidden(text, multiline)
          .map((part) => part.text)
          .join(""),
      ).toBe(text);
    }),
    { seed: 1 },
  );
});
