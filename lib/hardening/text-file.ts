import { randomUUID } from "node:crypto";
import { chmod, mkdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setupFailed } from "@/lib/core/errors";

/** Undefined if there is no such file. A byte order mark stays, so that writing the text back loses nothing. */
export async function readText(file: string): Promise<string | undefined> {
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
    throw setupFailed(`Cannot read ${file} (${error.code}).`);
  });
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw setupFailed(`${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** All or nothing. A link stays a link, and a file that is not private keeps its mode. */
export async function writeText(file: string, text: string, { isPrivate = false } = {}): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: isPrivate ? 0o700 : undefined });
  const target = await realpath(file).catch(() => file);
  const mode = isPrivate ? 0o600 : (await stat(target).catch(() => undefined))?.mode;
  const draft = `${target}.${randomUUID()}`;
  try {
    await writeFile(draft, text, { mode, flag: "wx", flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
