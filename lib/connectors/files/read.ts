import { isUtf8 } from "node:buffer";
import { constants, type FileHandle, open } from "node:fs/promises";
import { extname } from "node:path";
import type { JsonObject } from "@/lib/json/value";
import type { Passage } from "@/lib/masking/passages";
import type { Delivery } from "../connector";
import { textAnswer } from "../tools";
import type { Operation } from "./operation";
import { passageOf } from "./passage";
import { FileRefusal } from "./refusal";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 64 * 1024;
/** More than a passage keeps of a file's start or around a part, even at three bytes a character. */
const SURROUNDING_BYTES = 256 * 1024;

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
  return withFile(realPath, async (file, size) => {
    const isRange = range.startLine || range.lines;
    if (!isRange && size > operation.resultBytes) throw tooLarge(operation);
    const { bytes, offset } = isRange
      ? await readLines(file, range, operation)
      : { bytes: await file.readFile(), offset: 0 };
    if (!isUtf8(bytes) || bytes.includes(0))
      return { kind: "answered", result: { content: [binaryBlock(operation.root.nameOf(realPath), bytes)] } };

    const answer = textAnswer(bytes.toString());
    if (!isRange || bytes.length === 0 || bytes.length === size) return answer;
    const passages = [await passageAround(file, bytes, offset)];
    return { ...answer, quotes: { passages, resultWith: ([text = ""]) => textAnswer(text).result } };
  });
}

async function passageAround(file: FileHandle, part: Buffer, offset: number): Promise<Passage> {
  const headEnd = Math.min(offset, SURROUNDING_BYTES);
  const head = await bytesBetween(file, 0, headEnd);
  const near = await bytesBetween(file, Math.max(headEnd, offset - SURROUNDING_BYTES), offset);
  const after = await bytesBetween(file, offset + part.length, offset + part.length + SURROUNDING_BYTES);
  const before = Buffer.concat([head, near]).toString();
  const text = before + part.toString();
  return passageOf(text + after.toString(), [{ start: before.length, end: text.length }]);
}

async function bytesBetween(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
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
async function readLines(file: FileHandle, range: LineRange, operation: Operation) {
  const { startLine = 1, lines = Number.POSITIVE_INFINITY } = range;
  const kept: Buffer[] = [];
  let keptBytes = 0;
  let offset = 0;
  let line = 1;

  for (let position = 0; ; position += CHUNK_BYTES) {
    const chunk = await bytesBetween(file, position, position + CHUNK_BYTES);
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
    offset += start;
    if (keptBytes > operation.resultBytes) throw tooLarge(operation);
    if (line >= startLine + lines || chunk.length < CHUNK_BYTES) break;
  }
  return { bytes: Buffer.concat(kept), offset };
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
