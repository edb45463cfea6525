import fc from "fast-check";
import { expect, test } from "vitest";
import { idAnsweredBy } from "../messages";
import { EventReader } from "./events";
import { LineReader } from "./lines";

const SEEDED = { seed: 20270102, numRuns: 300 };
const LIMIT = 120;

const awkwardText = fc.string({
  unit: fc.constantFrom(...'"\\{}[]:,\n\r 가😀x', '"id":9'),
  maxLength: 300,
  size: "max",
});
const answers = fc.array(
  fc
    .record({ id: fc.nat(), text: fc.oneof(awkwardText, fc.string()), idFirst: fc.boolean() })
    .map(({ id, text, idFirst }) => {
      const result = { id: -1, content: [text] };
      return {
        id,
        text: JSON.stringify(idFirst ? { jsonrpc: "2.0", id, result } : { result, jsonrpc: "2.0", id }),
      };
    }),
);
const chunkSizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });

function feed(reader, text: string, sizes: number[]) {
  const bytes = Buffer.from(text);
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    const end = start + sizes[turn % sizes.length];
    reader.write(bytes.subarray(start, end));
    start = end;
  }
}

/** A message within the limit is expected whole, and any other by its id. */
const expected = (sent) => sent.map(({ id, text }) => (Buffer.byteLength(text) <= LIMIT ? text : id));
const received = (frame) => (typeof frame === "string" ? frame : idAnsweredBy(frame));

test("lines come out the same however the bytes are cut", () => {
  const property = fc.property(answers, chunkSizes, (sent, sizes) => {
    const lines = [];
    const reader = new LineReader({ maxBytes: () => LIMIT, onLine: (line) => lines.push(received(line)) });
    feed(reader, sent.map(({ text }) => text).join("\n"), sizes);
    reader.end();
    expect(lines).toEqual(expected(sent));
  });
  fc.assert(property, SEEDED);
});

test("events come out the same however the bytes are cut and the lines end", () => {
  const property = fc.property(
    answers,
    chunkSizes,
    fc.constantFrom("\n", "\r\n", "\r"),
    (sent, sizes, newline) => {
      const events = [];
      const reader = new EventReader({
        maxBytes: () => LIMIT,
        onEvent: (_, data) => events.push(received(data)),
      });
      const stream = sent.map(({ text }) => `event: message\n: "{\ndata: ${text}\n\n`).join("");
      feed(reader, `\uFEFF${stream.replaceAll("\n", newline)}`, sizes);
      expect(events).toEqual(expected(sent));
    },
  );
  fc.assert(property, SEEDED);
});

test("an event of many short lines is bounded too", () => {
  const events = [];
  const reader = new EventReader({
    maxBytes: () => LIMIT,
    onEvent: (_, data) => events.push(received(data)),
  });
  for (const count of [1, 1000]) {
    feed(
      reader,
      `data: {"jsonrpc":"2.0","result":[\n${"data: 1,\n".repeat(count)}data: 1],"id":7}\n\n`,
      [64],
    );
  }
  expect(events).toEqual(['{"jsonrpc":"2.0","result":[\n1,\n1],"id":7}', 7]);
});
