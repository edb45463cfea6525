import fc from "fast-check";
import { expect, test } from "vitest";
import { slackContent } from "./blocks";

const piece = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.constantFrom("<!channel>", "<@U1>", "&", "😀", "\u202E", "\n"),
);
const text = fc.tuple(fc.array(piece), fc.nat(400)).map(([pieces, times]) => pieces.join("").repeat(times));

test("any text stays plain, visible, whole in its characters and within Slack's limits", () => {
  const property = fc.property(text, (text) => {
    const link = { label: "Open", url: "http://127.0.0.1/" };
    const content = slackContent("ntf_1", {
      title: text,
      sentence: text,
      facts: [{ label: "Why", text }],
      link,
      data: {},
    });
    const [header, section, { fields }] = content.blocks;

    for (const [shown, longest] of [
      [header.text, 150],
      [section.text, 3000],
      [fields[0], 2000],
    ]) {
      expect(shown.type).toBe("plain_text");
      expect(shown.text.length).toBeLessThanOrEqual(longest);
      expect(shown.text).not.toMatch(/[<>\p{C}]|&(?!amp;|lt;|gt;)/u);
      if (text.length > longest) expect(shown.text).toMatch(/\(cut short\)$/);
    }
    expect(content).toMatchObject({
      text: section.text.text,
      mrkdwn: false,
      parse: "none",
      link_names: false,
    });
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});
