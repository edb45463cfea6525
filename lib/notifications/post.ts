import { type Dispatcher, request } from "undici";
import { HOUR, SECOND } from "@/lib/core/clock";
import { connectionFailure, DeliveryFailure } from "./attempt";

const LONGEST_ANSWER_BYTES = 256 * 1024;
const LONGEST_QUIET = HOUR;

interface Post {
  /** What messages call the other side. */
  receiver: string;
  url: string;
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
}

/** Returns the start of a 2xx answer's text. Any other answer is a `DeliveryFailure`, and no redirect is followed. */
export async function post({ receiver, url, headers, body, signal }: Post): Promise<string> {
  const answer = await request(url, {
    method: "POST",
    headers: { "user-agent": "Gatehouse", ...headers },
    body,
    signal,
  })
    .then(async (response) => ({ ...response, text: await readStart(response.body) }))
    .catch((error) => {
      throw connectionFailure(receiver, error, signal);
    });

  const status = answer.statusCode;
  if (status < 300) return answer.text;
  const advice = status < 400 ? " Gatehouse follows no redirect: set the final URL." : "";
  throw new DeliveryFailure(`${receiver} answered HTTP ${status}.${advice}`, {
    final: status === 410,
    quietMs: status === 429 || status === 503 ? quietAsked(answer.headers) : undefined,
  });
}

async function readStart(body: Dispatcher.ResponseData["body"]): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LONGEST_ANSWER_BYTES) break;
  }
  return Buffer.concat(chunks).toString();
}

function quietAsked(headers: Dispatcher.ResponseData["headers"]): number | undefined {
  const seconds = Number(headers["retry-after"]);
  return seconds > 0 ? Math.min(seconds * SECOND, LONGEST_QUIET) : undefined;
}
