import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { access, constants, link, lstat, mkdir, open, rename, rm, rmdir, unlink } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import type { Delivery } from "../connector";
import { dataAnswer } from "../tools";
import type { Operation } from "./operation";
import { FileRefusal } from "./refusal";
import { statIfAny } from "./root";
import { walk } from "./walk";

/** A reader sees the old content or the new, never a part, and a crash leaves one of the two. */
export async function write(
  operation: Operation,
  { path, content }: { path: string; content: string },
): Promise<Delivery> {
  if (/\p{Surrogate}/u.test(content))
    throw new FileRefusal("CONTENT_INVALID", "The content is not valid Unicode.");
  refuseFolderPath(path);
  const target = await operation.root.follow(path);
  const old = await statIfAny(target);
  if (old && !old.isFile()) throw new FileRefusal("NOT_A_FILE", "The path is not a regular file.");
  // Renaming over a file needs no right to it, and would get round its being read-only.
  if (old) await access(target, constants.W_OK);

  await makeFolderFor(target);
  const draft = join(dirname(target), `.gatehouse-${randomUUID()}.tmp`);
  try {
    await writeDraft(draft, content, old);
    // Writing the draft takes long enough for another program to change the file.
    await operation.confirm?.();
    await putInPlace(draft, target, operation);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
  return dataAnswer({
    path: operation.root.nameOf(target),
    bytes: Buffer.byteLength(content),
    replaced: Boolean(old),
  });
}

export async function move(operation: Operation, args: { from: string; to: string }): Promise<Delivery> {
  const { root } = operation;
  const [from, to] = [await root.entry(args.from), await root.entry(args.to)];
  const [moved, old] = [await lstat(from), await statIfAny(to)];
  if (!moved.isDirectory()) refuseFolderPath(args.to);
  if (to === from || to.startsWith(from + sep))
    throw new FileRefusal("PATH_INVALID", "It cannot be moved into itself.");
  if (old && (old.isDirectory() || moved.isDirectory())) {
    throw new FileRefusal("FILE_EXISTS", "Something is at the destination. Give the whole new path.");
  }
  // Once moved, a link may lead elsewhere, or take the place of a folder that another call has just checked.
  if (moved.isSymbolicLink() || (moved.isDirectory() && (await holdsLink(from, operation.signal)))) {
    throw new FileRefusal("PATH_INVALID", "A symbolic link, or a folder that holds one, cannot be moved.");
  }

  await makeFolderFor(to);
  if (moved.isDirectory()) await rename(from, to);
  else await putInPlace(from, to, operation);
  return dataAnswer({ from: root.nameOf(from), to: root.nameOf(to), replaced: Boolean(old) });
}

/** Deleting a link never touches what it leads to. */
export async function remove(
  { root }: Operation,
  args: { path: string; recursive?: boolean },
): Promise<Delivery> {
  const target = await root.entry(args.path);
  if (!(await lstat(target)).isDirectory()) await unlink(target);
  else if (args.recursive) await rm(target, { recursive: true });
  else await rmdir(target);
  return dataAnswer({ deleted: root.nameOf(target) });
}

/** Resolving drops the slash, and the file would take the name that was meant for its folder. */
function refuseFolderPath(path: string): void {
  if (path.endsWith("/"))
    throw new FileRefusal(
      "PATH_INVALID",
      "The path ends in a slash. Give the whole path, with the file's name.",
    );
}

async function makeFolderFor(path: string): Promise<void> {
  const folder = dirname(path);
  if ((await statIfAny(folder))?.isFile())
    throw new FileRefusal("NOT_A_FOLDER", "A part of the path is a file.");
  await mkdir(folder, { recursive: true });
}

async function writeDraft(draft: string, content: string, old: Stats | undefined): Promise<void> {
  const file = await open(draft, "wx", old ? 0o600 : 0o666);
  try {
    await file.writeFile(content);
    if (old) {
      // Only root may give a file away, and anyone else's copy is as good as it can be.
      await file.chown(old.uid, old.gid).catch(() => {});
      await file.chmod(old.mode & 0o777);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Unlike `rename`, `link` fails if the target exists, so a file that appeared after the verdict is safe. */
async function putInPlace(from: string, to: string, { mayReplace, signal }: Operation): Promise<void> {
  signal.throwIfAborted();
  if (mayReplace) return rename(from, to);
  await link(from, to);
  await unlink(from).catch(async (error) => {
    await unlink(to);
    throw error;
  });
}

async function holdsLink(folder: string, signal: AbortSignal): Promise<boolean> {
  for await (const { entry } of walk(folder, () => true, signal)) {
    if (entry.isSymbolicLink()) return true;
  }
  return false;
}
