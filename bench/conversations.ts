export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export const SYSTEM: Message = {
  role: "system",
  content: "You answer questions for the customers of an online shop. Be brief, and never promise a refund.",
};

const LONG_BYTES = 400_000;
const MESSAGE_BYTES = 2000;
const TURNS_OF_GROWTH = 50;

const SENTENCES = [
  "The parcel left the warehouse on Tuesday, but the carrier has not scanned it since.",
  "Could you check whether the blue one is in stock again, and what it would cost to send?",
  "We tried the second setting first, because the manual says that it uses less power.",
  "After the update the dashboard takes about 12 seconds to load, and sometimes shows nothing.",
  "If that does not help, reset the device and pair it once more from the settings page.",
  "The invoice lists 3 items at 24.90 each, although only two of them were in the box.",
  "Thanks, that makes sense. I will try it tonight and tell you how it went.",
];

/** Prose that no other message has. Every tenth holds an e-mail address. */
function message(conversation: number, position: number): Message {
  let content = `Note ${position} of case ${conversation}.`;
  for (let sentence = position; content.length < MESSAGE_BYTES - 50; sentence++) {
    content += ` ${SENTENCES[sentence % SENTENCES.length]}`;
  }
  if (position % 10 === 0) content += ` Write to buyer${position}@example.com about it.`;
  return { role: position % 2 === 0 ? "user" : "assistant", content };
}

/** 400 KB, none of which was sent before. */
export function newHistory(conversation: number): Message[] {
  return Array.from({ length: LONG_BYTES / MESSAGE_BYTES }, (_, position) => message(conversation, position));
}

/** The same 400 KB on every call, and one more exchange than on the last, as in an agent's loop. */
export function growingHistory(): (call: number) => Message[] {
  const start = newHistory(0);
  let added: Message[] = [];
  return (call) => {
    if (added.length >= 2 * TURNS_OF_GROWTH) added = [];
    added.push(
      { role: "user", content: `What about order ${call}?` },
      { role: "assistant", content: "It has shipped." },
    );
    return [...start, ...added];
  };
}
