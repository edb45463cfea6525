import type { Stats } from "node:fs";
import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { systemCodeOf } from "../faults";
import { FileRefusal } from "./refusal";

const MAX_PATH_LENGTH = 4096;

const outside = () =>
  new FileRefusal(
    "PATH_OUTSIDE_ROOT",
    "The path leads outside this source's folder. Give one relative to it, such as notes/a.txt.",
  );

/** The folder that a source is confined to. Every path from an agent becomes a real one here, or is refused. */
export class Root {
  /** Has no link in it. */
  readonly path: string;

  constructor(realPath: string) {
    this.path = realPath;
  }

  /** Where a path leads once every link is followed. It need not exist yet. */
  async follow(path: string): Promise<string> {
    return this.#confine(await followLinks(this.#join(path)));
  }

  /** The entry that a path names, which may itself be a link. Never the root. */
  async entry(path: string): Promise<string> {
    const named = this.#join(path);
    if (named === this.path)
      throw new FileRefusal("PATH_INVALID", "The source's own folder cannot be moved or deleted.");
    return join(this.#confine(await followLinks(dirname(named))), basename(named));
  }

  /** As agents see it. */
  nameOf(realPath: string): string {
    return relative(this.path, realPath) || ".";
  }

  #join(path: string): string {
    if (path.includes("\0") || path.length > MAX_PATH_LENGTH) {
      throw new FileRefusal("PATH_INVALID", "The path is too long, or holds a NUL character.");
    }
    return this.#confine(resolve(this.path, path));
  }

  #confine(path: string): string {
    const fromRoot = relative(this.path, path);
    if (fromRoot === ".." || fromRoot.startsWith(`..${sep}`) || isAbsolute(fromRoot)) throw outside();
    return path;
  }
}

async function followLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT" && systemCodeOf(error) !== "ENOTDIR") throw error;
    // Writing through a link to nowhere would create its target, wherever that is.
    if ((await statIfAny(path))?.isSymbolicLink()) throw outside();
    return join(/* turbopackIgnore: true */ await followLinks(dirname(path)), basename(path));
  }
}

/** Of the entry itself, not of what a link leads to. */
export function statIfAny(path: string): Promise<Stats | undefined> {
  return lstat(path).catch((error) => {
    if (systemCodeOf(error) === "ENOENT" || systemCodeOf(error) === "ENOTDIR") return undefined;
    throw error;
  });
}
