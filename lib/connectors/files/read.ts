import { isUtf8 } from "node:buffer";
import { constants, type FileHandle, open } from "node:fs/promises";
import { extname } from "node:path";
import type { JsonObject } from "@/lib/json/value";
import type { Delivery } from "../connector";
import { textAnswer } from "../tools";
import type { Operation } from "./operation";
import { FileRefusal } from "./refusal";

const NEWLINE = 0x0a;

const IMAGE_TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
]);

interface LineRange {
  startLine?: number;
  lines?: number;
}

/** Text comes back byte for byte, with its BOM and line endings. Anything that is not UTF-8 comes as binary. */
export async function read(
  operation: Operation,
  { path, ...range }: { path: string } & LineRange,
): Promise<Delivery> {
  const realPath = await operation.root.follow(path);
  const bytes = await withFile(realPath, async (file, size) => {
    if (range.startLine || range.lines) return readLines(file, range, operation);
    if (size > operation.resultBytes) throw tooLarge(operation);
    return file.readFile();
  });
  if (isUtf8(bytes) && !bytes.includes(0)) return textAnswer(bytes.toString());
  return { kind: "answered", result: { content: [binaryBlock(operation.root.nameOf(realPath), bytes)] } };
}

/** Opens only a regular file: never a link that has just appeared, nor a pipe, which would block. */
export async function withFile<Result>(
  realPath: string,
  use: (file: FileHandle, size: number) => Promise<Result>,
): Promise<Result> {
  const file = await open(realPath, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new FileRefusal("NOT_A_FILE", "The path is not a regular file.");
    return await use(file, stats.size);
  } finally {
    await file.close();
  }
}

/** Holds only the lines that were asked for, however large the file. */
async function readLines(file: FileHandle, range: LineRange, operation: Operation): Promise<Buffer> {
  const { startLine = 1, lines = Number.POSITIVE_INFINITY } = range;
  const kept: Buffer[] = [];
  let keptBytes = 0;
  let line = 1;

  for await (const chunk of file.createReadStream({ autoClose: false }) as AsyncIterable<Buffer>) {
    operation.signal.throwIfAborted();
    let start = 0;
    let end = 0;
    while (end < chunk.length && line < startLine + lines) {
      const newline = chunk.indexOf(NEWLINE, end);
      end = newline < 0 ? chunk.length : newline + 1;
      if (line < startLine) start = end;
      if (newline >= 0) line++;
    }
    if (end > start) kept.push(chunk.subarray(start, end));
    keptBytes += end - start;
    if (keptBytes > operation.resultBytes) throw tooLarge(operation);
    if (line >= startLine + lines) break;
  }
  return Buffer.concat(kept);
}

function tooLarge({ resultBytes }: Operation): FileRefusal {
  const message = `That is more than ${resultBytes} bytes (limit resultBytes). Read a part, with startLine and lines.`;
  return new FileRefusal("RESULT_TOO_LARGE", message);
}

function binaryBlock(name: string, bytes: Buffer): JsonObject {
  const data = bytes.toString("base64");
  const mimeType = IMAGE_TYPES.get(extname(name).toLowerCase());
  if (mimeType) return { type: "image", data, mimeType };

  const uri = `file:///${name.split("/").map(encodeURIComponent).join("/")}`;
  return { type: "resource", resource: { uri, mimeType: "application/octet-stream", blob: data } };
}
