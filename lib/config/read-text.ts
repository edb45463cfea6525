import { readFile } from "node:fs/promises";
import { setupFailed } from "@/lib/core/errors";

const READ_FAULTS: Record<string, string> = {
  EACCES: "permission was denied",
  EISDIR: "it is a folder",
  ENOENT: "there is no such file",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8",
};

export async function readText(file: string, kind: string): Promise<string> {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
    return text.replace(/\r\n?/g, "\n");
  } catch (error) {
    const { code = "an unknown error" } = error as NodeJS.ErrnoException;
    throw setupFailed(`The ${kind} ${file} cannot be read: ${READ_FAULTS[code] ?? code}.`);
  }
}
