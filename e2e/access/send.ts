import { callAction } from "../support/actions";
import type { Attempt, Principal } from "./row";
import type { World } from "./world";

export interface Answer {
  outcome: "allowed" | "refused" | `failed with ${string}`;
  text: string;
}

/** What is not someone's to see may also be hidden from them as missing. */
const REFUSAL_CODES = ["UNAUTHENTICATED", "FORBIDDEN", "NOT_FOUND"];
const REFUSAL_STATUSES = [401, 403, 404];

export async function send(world: World, who: Principal, target: string, attempt: Attempt): Promise<Answer> {
  const credentials = world.credentials(who);
  const cookie = [attempt.headers?.cookie, credentials.cookie].filter(Boolean).join("; ");
  const headers = { ...attempt.headers, ...credentials, cookie };
  if (target.includes(" ")) return sendRequest(world.product.url, headers, target, attempt);

  const result = await callAction(world.product.url, headers, target, attempt.input ?? {});
  const text = JSON.stringify(result);
  if (result.ok) return { outcome: "allowed", text };
  return { outcome: REFUSAL_CODES.includes(result.code) ? "refused" : `failed with ${text}`, text };
}

async function sendRequest(url: string, headers: object, target: string, attempt: Attempt): Promise<Answer> {
  const { params, input, status = 200 } = attempt;
  const [method, pattern] = target.split(" ");
  const isForm = input instanceof URLSearchParams;
  const response = await fetch(url + pattern.replace(/\[\.*(\w+)\]/g, (_, name) => params[name]), {
    method,
    headers: { ...(!isForm && { "content-type": "application/json" }), ...headers },
    body: isForm ? input : JSON.stringify(input),
    redirect: "manual",
  });

  const text = await readAnswer(response, attempt.shows ?? "");
  const sentToSignIn = response.headers.get("location")?.startsWith("/sign-in");
  // A hook refuses with status 200, since its host would let the call through on any other.
  const refusedAsHook = pattern.includes("/hooks/") && text.includes('"UNAUTHENTICATED: ');
  if (
    sentToSignIn ||
    refusedAsHook ||
    (response.status !== status && REFUSAL_STATUSES.includes(response.status))
  ) {
    return { outcome: "refused", text };
  }
  const succeeded = response.status === status && !text.includes("This page could not be shown");
  return { outcome: succeeded ? "allowed" : `failed with ${response.status} ${text.slice(0, 300)}`, text };
}

/** An event stream may never end, so it is read only as far as the text that is looked for. */
async function readAnswer(response: Response, wanted: string): Promise<string> {
  if (!response.headers.get("content-type")?.startsWith("text/event-stream")) return response.text();

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (!text.includes(wanted)) {
    const { value, done } = await reader.read();
    if (done) break;
    text += value;
  }
  await reader.cancel();
  return text;
}
