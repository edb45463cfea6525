import type { JsonObject } from "@/lib/json/value";
import type { Delivery } from "../connector";
import { dataAnswer } from "../tools";
import type { Operation } from "./operation";
import { type Root, statIfAny } from "./root";
import { type Found, unlessClutter, walk } from "./walk";

const MAX_ENTRIES = 5000;

export async function list(
  { root, signal }: Operation,
  { path = ".", recursive }: { path?: string; recursive?: boolean },
): Promise<Delivery> {
  const found: Found[] = [];
  for await (const each of walk(await root.follow(path), recursive ? unlessClutter : () => false, signal)) {
    if (found.push(each) > MAX_ENTRIES) break;
  }
  const entries = await Promise.all(found.slice(0, MAX_ENTRIES).map((each) => describe(root, each)));
  return dataAnswer({ entries, truncated: found.length > MAX_ENTRIES });
}

async function describe(root: Root, { path, entry }: Found): Promise<JsonObject> {
  const name = root.nameOf(path);
  if (entry.isDirectory()) return { path: name, type: "folder" };
  if (!entry.isFile()) return { path: name, type: entry.isSymbolicLink() ? "link" : "other" };

  const stats = await statIfAny(path);
  return {
    path: name,
    type: "file",
    size: stats?.size ?? null,
    modified: stats?.mtime.toISOString() ?? null,
  };
}
