import { readFileSync } from "node:fs";
import { guardProcess, streamed, type Turn } from "@/test/guard";

// The text guards alone, in one process: `npx tsx bench/guards.ts`. The texts are this project's own manual.

const PAGES = ["masking", "flow", "approvals", "rules", "gate", "demo"];
const TOKEN = /[\s\S]{1,4}/g;
const SYSTEM: Turn = [
  "system",
  "You are the support assistant of a furniture shop. Answer briefly, and look an order up before you say anything about it.",
];
const REPLY = "Your order has left our warehouse, and it should arrive within two working days.";

const paragraphs = PAGES.flatMap((page) => readFileSync(`docs/${page}.md`, "utf8").split("\n\n"));
const prose = paragraphs.filter((text) => /^[A-Z]/.test(text));
const { request } = guardProcess();

function conversation(kilobytes: number, label: string): Turn[] {
  const turns = [SYSTEM];
  for (let size = 0, next = 0; size < kilobytes * 1024; next += 10) {
    const parts = Array.from({ length: 10 }, (_, index) => prose[(next + index) % prose.length]);
    const text = `${label} ${next}: ${parts.join("\n\n")}`;
    turns.push([turns.length % 2 ? "user" : "assistant", text]);
    size += text.length;
  }
  return turns;
}

async function exchange(turns: Turn[]): Promise<void> {
  const { ingress } = await request(turns);
  ingress.summary;
  ingress.toRemember({ traceId: "trace", tool: "model" });
  ingress.noteStored();
  ingress.output().text(REPLY);
}

async function medianMs<Input>(
  rounds: number,
  make: (round: number) => Input,
  run: (input: Input) => unknown,
) {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const input = make(round);
    const began = performance.now();
    await run(input);
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[rounds >> 1]?.toFixed(3);
}

const history = conversation(400, "Part");
const { ingress } = await request([SYSTEM]);
const tokens = prose.join("\n\n").match(TOKEN) ?? [];
const asking = (text: string): Turn[] => [SYSTEM, ["user", text]];

console.table({
  "small chat, ms": await medianMs(5000, (n) => asking(`Where is my order, number ${n}?`), exchange),
  "with a new address, ms": await medianMs(5000, (n) => asking(`I am jane${n}@example.com`), exchange),
  "400 KB and a new turn, ms": await medianMs(
    50,
    (n) => [...history, ...asking(`And ${n}?`).slice(1)],
    exchange,
  ),
  "400 KB never seen, ms": await medianMs(11, (n) => conversation(400, `Copy ${n}`), exchange),
  "1,000 streamed tokens, ms": await medianMs(
    200,
    () => tokens.slice(0, 1000),
    (chunks) => streamed(ingress.output(), chunks),
  ),
});

const stream = ingress.output().stream();
let [pushed, released] = [0, 0];
const held = tokens.map((token) => {
  pushed += token.length;
  const text = stream.push(token);
  // A mask is not as long as its value, so counting starts again after one.
  released = /\*\*\*|\[hidden:/.test(text) ? pushed : released + text.length;
  return Math.max(0, pushed - released);
});
held.sort((a, b) => a - b);
console.log(
  `Characters held back: median ${held[held.length >> 1]}, 95th percentile ${held[Math.floor(held.length * 0.95)]}`,
);
