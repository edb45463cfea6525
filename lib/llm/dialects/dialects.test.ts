import fc from "fast-check";
import { expect, test } from "vitest";
import { APIS } from "@/test/providers/provider";
import { chat } from "./chat/chat";
import { messages } from "./messages/messages";
import { responses } from "./responses/responses";

/** Holds all text back to the end, which is the hardest case for a relay. */
const guard = {
  text: (text) => text.toUpperCase(),
  answer: (text) => text.toUpperCase(),
  seal: () => "sealed",
  sawReasoning() {},
  stream() {
    let held = "";
    return {
      push(chunk) {
        held += chunk;
        return "";
      },
      end: () => held.toUpperCase(),
    };
  },
};

const words = fc.stringMatching(/^[a-z é\n"]{1,30}$/);
const saids = fc.record(
  {
    reasoning: words.map((text) => `quokka${text}`),
    text: words,
    calls: fc
      .array(fc.dictionary(fc.constantFrom("a", "b"), words), { minLength: 1, maxLength: 3 })
      .map((all) => all.map((args, index) => ({ id: `c${index}`, name: "act", arguments: args }))),
    pieceLength: fc.integer({ min: 1, max: 12 }),
  },
  { requiredKeys: ["pieceLength"] },
);

const textOf = (event) =>
  event.choices?.[0]?.delta.content ??
  event.delta?.text ??
  (event.type === "response.output_text.delta" ? event.delta : "");

test.each([chat, responses, messages])(
  "$name gives the same text and calls whole and streamed",
  (dialect) => {
    const api = APIS[dialect.name];
    const callsOf = ([draft]) => draft.calls.map((call) => [call.id, call.name, JSON.stringify(call.read())]);

    fc.assert(
      fc.property(saids, (said) => {
        const whole = structuredClone(api.whole(said, {}));
        const drafts = dialect.guardWhole(whole, guard);
        expect(drafts[0].answer).toBe(said.text?.toUpperCase() ?? "");
        expect(callsOf(drafts)).toEqual(
          (said.calls ?? []).map((call) => [call.id, "act", JSON.stringify(call.arguments)]),
        );

        const events = [];
        const relay = dialect.relay({}, guard, (event) => events.push(structuredClone(event)));
        for (const event of api.events(said, {})) relay.push(structuredClone(event));
        const ending = relay.end(false);
        expect(JSON.stringify(events)).not.toContain('"act"');
        expect(callsOf(ending.drafts)).toEqual(callsOf(drafts));
        ending.finish();

        expect(events.map(textOf).join("")).toBe(drafts[0].answer);
        expect(JSON.stringify([whole, events])).not.toMatch(/quokka/i);
      }),
      { seed: 10, numRuns: 150 },
    );
  },
);

test("an object in place of an event's type or a token is not taken for a text", () => {
  const object = { toString: 1 };
  expect(messages.frame({ type: object })).toBe('event: \ndata: {"type":{"toString":1}}\n\n');

  const logprobs = { content: [{ token: object }, { bytes: [object] }] };
  const reply = { choices: [{ message: { content: "Hi" }, logprobs }] };
  expect(chat.guardWhole(reply, guard)[0].answer).toBe("HI");
  expect(JSON.stringify(reply)).not.toContain("toString");
});
