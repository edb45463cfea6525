import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { lstat } from "node:fs/promises";
import { relative } from "node:path";
import { digestJson } from "@/lib/json/canonical";
import type { ProposedCall } from "../connector";
import { systemCodeOf } from "../faults";
import type { Operation } from "./operation";
import { withFile } from "./read";
import { statIfAny } from "./root";
import { walk } from "./walk";

/** A larger file is known by its size and times, and has no diff. */
export const MAX_READ_BYTES = 4 * 1024 * 1024;
export const MAX_TREE_ENTRIES = 20_000;
const ENTRIES_NAMED = 50;

/** What is at a path now. Its digest changes if anything there does. */
export interface PathState {
  /** As agents see it, once links are followed. */
  name: string;
  kind: "nothing" | "file" | "folder" | "other";
  digest: string;
  bytes: number;
  /** Of a file that is readable and small enough. */
  content?: Buffer;
  tree?: Tree;
}

export interface Tree {
  files: number;
  folders: number;
  firstNames: string[];
  isComplete: boolean;
}

type Scope = Pick<Operation, "root" | "signal">;

export const isChange = (name: string) => ["write", "move", "delete"].includes(name);

/** The paths that a change acts on, resolved as it would resolve them. For a move, its source comes first. */
export async function statesOf(scope: Scope, { offer, arguments: args }: ProposedCall): Promise<PathState[]> {
  const { root } = scope;
  const paths =
    offer.name === "move"
      ? [await root.entry(String(args.from)), await root.entry(String(args.to))]
      : [await (offer.name === "write" ? root.follow(String(args.path)) : root.entry(String(args.path)))];
  return Promise.all(paths.map((path) => stateAt(scope, path)));
}

export const digestOf = (states: PathState[]) =>
  digestJson(states.map(({ name, kind, digest }) => [name, kind, digest]));

async function stateAt({ root, signal }: Scope, path: string): Promise<PathState> {
  const name = root.nameOf(path);
  const stats = await statIfAny(path);
  if (!stats) return { name, kind: "nothing", digest: "", bytes: 0 };
  if (stats.isDirectory()) return { name, kind: "folder", ...(await readTree(path, signal)) };

  const content = stats.isFile() ? await contentOf(path) : undefined;
  const digest = content ? createHash("sha256").update(content).digest("hex") : stampOf(stats);
  return { name, kind: stats.isFile() ? "file" : "other", digest, bytes: stats.size, content };
}

/** A file that cannot be read can still be deleted or replaced. */
function contentOf(path: string): Promise<Buffer | undefined> {
  return withFile(path, async (file, size) => (size <= MAX_READ_BYTES ? file.readFile() : undefined)).catch(
    (error) => {
      if (systemCodeOf(error) === "EACCES") return undefined;
      throw error;
    },
  );
}

/** No program can set `ctime` back. */
const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

async function readTree(
  folder: string,
  signal: AbortSignal,
): Promise<Pick<PathState, "digest" | "bytes" | "tree">> {
  const hash = createHash("sha256");
  const tree: Tree = { files: 0, folders: 0, firstNames: [], isComplete: true };
  let bytes = 0;
  for await (const { path, entry } of walk(folder, () => true, signal)) {
    tree.isComplete = tree.files + tree.folders < MAX_TREE_ENTRIES;
    if (!tree.isComplete) break;
    const stats = entry.isDirectory() ? undefined : await lstat(path);
    const name = relative(folder, path) + (stats ? "" : "/");
    hash.update(`${name}\0${stats ? stampOf(stats) : ""}\0`);
    tree[stats ? "files" : "folders"]++;
    bytes += stats?.size ?? 0;
    if (tree.firstNames.length < ENTRIES_NAMED) tree.firstNames.push(name);
  }
  return { digest: hash.digest("hex"), bytes, tree };
}
