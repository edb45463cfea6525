import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { z } from "zod";
import type { Clock } from "@/lib/core/clock";
import { CHANNELS, type ChannelName, type Message } from "./demo";
import { readSaved, save } from "./saved";
import { type JsonAnswer, serveJson } from "./serve-json";

export const LONGEST_MESSAGE = 200_000;
const MESSAGES_KEPT = 200;

const post = z.object({ text: z.string().min(1) });

interface ChatOptions {
  file: string;
  token: string;
  clock: Clock;
  onPosted(): void;
}

export type Chat = Awaited<ReturnType<typeof startChat>>;

/** The company's chat service, on a loopback port. Only the gate has its token. */
export async function startChat({ file, token, clock, onPosted }: ChatOptions) {
  let messages = readSaved<Message[]>(file, []);

  async function answer(request: IncomingMessage): Promise<JsonAnswer> {
    if (request.headers.authorization !== `Bearer ${token}`) return [401, { error: "Send the bot's token." }];
    const channel = CHANNELS.find(({ name }) => request.url === pathOf(name))?.name;
    if (!channel || request.method !== "POST") return [404, { error: "There is no such channel." }];
    const text = post.safeParse(await json(request).catch(() => undefined)).data?.text;
    if (!text) return [400, { error: "Send JSON with a text." }];

    const message = { id: (messages.at(-1)?.id ?? 0) + 1, channel, text, at: clock.now() };
    messages = [...messages, message].slice(-MESSAGES_KEPT);
    save(file, messages);
    onPosted();
    return [201, { id: message.id, channel }];
  }

  const { url, stop } = await serveJson(answer);
  return { token, urlOf: (channel: ChannelName) => url + pathOf(channel), messages: () => messages, stop };
}

function pathOf(channel: ChannelName): string {
  return `/channels/${channel}/messages`;
}
