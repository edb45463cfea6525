import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { z } from "zod";
import type { Clock } from "@/lib/core/clock";
import { CHANNELS, type ChannelName, type Message } from "./demo";
import { readSaved, save } from "./saved";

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

  async function answer(request: IncomingMessage): Promise<[status: number, body: object]> {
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

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(() => [500, { error: "It was not saved." }] as const);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  return {
    token,
    urlOf: (channel: ChannelName) => `http://127.0.0.1:${port}${pathOf(channel)}`,
    messages: () => messages,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function pathOf(channel: ChannelName): string {
  return `/channels/${channel}/messages`;
}
