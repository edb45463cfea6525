import { HIDDEN_SECRET } from "@/lib/masking/masks";
import type { Provider } from "@/lib/models/providers";

/** Local servers take any word for a key, and a reply may well use that word. */
const SHORTEST_REAL_KEY = 16;
const SHORTEST_IN_ERRORS = 4;
const SHOWN_END = 4;

export function withoutKey({ key = "" }: Provider, text: string): string {
  return key.length >= SHORTEST_REAL_KEY ? text.replaceAll(key, HIDDEN_SECRET) : text;
}

/** An error may quote anything that the gate sent, also with the middle of a key left out. */
export function withoutCredentials({ key = "", headers = {}, url }: Provider, text: string): string {
  const values = [key, ...Object.values(headers), ...new URL(url).searchParams.values()];
  const secrets = values
    .map((value) => value.replace(/^(?:Bearer|Basic) /i, ""))
    .filter(({ length }) => length >= SHORTEST_IN_ERRORS)
    .sort((a, b) => b.length - a.length);

  let hidden = text;
  for (const secret of secrets) {
    for (const spelling of [secret, encodeURIComponent(secret)])
      hidden = hidden.replaceAll(spelling, HIDDEN_SECRET);
  }
  const showsPart = (word: string) =>
    /\*{3}|\.{3}|…/.test(word) &&
    secrets.some(
      (secret) => word.includes(secret.slice(-SHOWN_END)) || word.includes(secret.slice(0, 2 * SHOWN_END)),
    );
  return hidden.replace(/\S+/g, (word) => (showsPart(word) ? HIDDEN_SECRET : word));
}
