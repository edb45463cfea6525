import { anyOf } from "@/lib/masking/detect/patterns";

const ASKS = new RegExp(
  [
    "step[ -]by[ -]step",
    "chain[ -]of[ -]thoughts?",
    "think(?:ing)? (?:aloud|out loud)",
    `${anyOf("show explain share describe write~out lay~out")} (?:all )?(?:of )?your ${anyOf("work(?:ing)? reasoning thinking thoughts? steps")}\\b`,
    "단계(?:별|적으)로 (?:생각|추론|사고|설명)",
    "(?:추론|사고|생각|풀이)(?:하는)? ?과정을 (?:[가-힣]{1,5} )?(?:보여|설명|출력|적어|작성)",
  ].join("|"),
  "gi",
);

const KEEPS_IT_IN = new RegExp(
  `\\b${anyOf("not never don['’]t avoid without internally silently privately in~your~head")}\\b|지 ?[마말않]|내부적으로|속으로`,
  "i",
);
const SENTENCE_END = /[.!?\n]/;
const REACH = 80;

/** Whether a system prompt asks the model to put its reasoning in the reply. "Never show your work" does not. */
export function asksForVisibleReasoning(prompt: string): boolean {
  for (const { index, 0: phrase } of prompt.matchAll(ASKS)) {
    const end = index + phrase.length;
    const before = prompt
      .slice(Math.max(0, index - REACH), index)
      .split(SENTENCE_END)
      .at(-1);
    const [after] = prompt.slice(end, end + REACH).split(SENTENCE_END);
    if (!KEEPS_IT_IN.test(`${before} ${after}`)) return true;
  }
  return false;
}
