import { posix } from "node:path";
import type { Facts } from "../facts";

const STARTS_AT_A_ROOT = /^([/~]|[a-z]:)/i;
/** No file system takes a longer name, and putting a run of accents in order takes quadratic time. */
const NAME_SIZED = /[^/]{1,1024}/g;

export function pathFacts(texts: string[]): Facts["path"] {
  const paths = texts.map(normalisePath);
  return {
    paths,
    names: paths.map((path) => posix.basename(path)),
    extensions: paths.map((path) => posix.extname(path).toLowerCase()),
    absolute:
      texts.some((text) => STARTS_AT_A_ROOT.test(text)) || paths.some((path) => STARTS_AT_A_ROOT.test(path)),
    climbs: paths.some((path) => /^(~[^/]*\/)?\.\.(\/|$)/.test(path)),
  };
}

/** By its text alone: links are not followed. */
export function normalisePath(text: string): string {
  const slashed = text.replaceAll("\\", "/").replace(NAME_SIZED, (name) => name.normalize("NFC"));
  const home = /^~[^/]*(\/|$)/.exec(slashed)?.[0] ?? "";

  const parts: string[] = [];
  const isRooted = slashed.startsWith("/");
  for (const part of slashed.slice(home.length).split("/")) {
    if (part === "" || part === ".") continue;
    if (part !== "..") parts.push(part);
    else if (parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (!isRooted) parts.push(part);
  }
  if (home) parts.unshift(home.replace("/", ""));
  return (isRooted ? "/" : "") + parts.join("/") || ".";
}
