import { randomUUID } from "node:crypto";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { UnsendableError } from "./guards";
import { BINARY_TYPE, isConcreteType, JSON_TYPE, MULTIPART_TYPE } from "./media-types";
import type { Placement } from "./route";
import { textOf, verbatim, writePairs } from "./styles";

export interface Body {
  mediaType: string;
  content: string | Buffer;
}

export interface Part {
  name: string;
  filename?: string;
  mediaType?: string;
  content: string | Buffer;
}

/** How an agent gives a file. It is always the content, and never a path on this machine. */
export const FILE_SCHEMA: JsonObject = {
  anyOf: [
    { type: "string", description: "The text of the file. A path is not read." },
    {
      type: "object",
      properties: {
        filename: { type: "string" },
        contentType: { type: "string" },
        text: { type: "string" },
        base64: { type: "string" },
      },
      oneOf: [{ required: ["text"] }, { required: ["base64"] }],
      additionalProperties: false,
    },
  ],
};

export function readFile(value: Json, declaredType = ""): Body & { filename?: string } {
  const file = (isJsonObject(value) ? value : { text: textOf(value) }) as Record<string, string | undefined>;
  const { filename, text = "", base64, contentType } = file;
  if (contentType !== undefined && !isConcreteType(contentType)) {
    throw new UnsendableError("has a contentType that is not a media type");
  }
  if (filename !== undefined && /[/\\\p{Cc}]|^\.\.?$/u.test(filename)) {
    throw new UnsendableError("has a filename that is not a plain name");
  }
  const mediaType = contentType ?? (isConcreteType(declaredType) ? declaredType : BINARY_TYPE);
  return { filename, mediaType, content: base64 === undefined ? text : decodeBase64(base64) };
}

/** `Buffer.from` skips what it cannot read, which would send a damaged file. */
function decodeBase64(text: string): Buffer {
  try {
    return Buffer.from(atob(text), "latin1");
  } catch {
    throw new UnsendableError("is not valid base64");
  }
}

export function partsOf(placement: Placement, value: Json): Part[] {
  const { name, file, style, mediaType } = placement;
  if (style) return writePairs(placement, value, verbatim).map(([name, content]) => ({ name, content }));

  const items = Array.isArray(value) && (file || !mediaType) ? value : [value];
  return items
    .filter((item) => item !== null)
    .map((item) => {
      if (file) {
        const { filename = name, ...content } = readFile(item, mediaType);
        return { name, filename, ...content };
      }
      const type = mediaType ?? (isJsonObject(item) || Array.isArray(item) ? JSON_TYPE : undefined);
      return { name, mediaType: type, content: textOf(item, type) };
    });
}

export function writeMultipart(parts: Part[]): Body {
  // Chosen after the arguments were, so that none can hold it.
  const boundary = `gatehouse-${randomUUID()}`;
  const quote = (text: string) => `"${text.replace(/["\\\p{Cc}]/gu, encodeURIComponent)}"`;
  const chunks = parts.flatMap(({ name, filename, mediaType, content }) => [
    `--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}`,
    filename === undefined ? "" : `; filename=${quote(filename)}`,
    mediaType === undefined ? "" : `\r\nContent-Type: ${mediaType}`,
    "\r\n\r\n",
    content,
    "\r\n",
  ]);
  return {
    mediaType: `${MULTIPART_TYPE}; boundary=${boundary}`,
    content: Buffer.concat([...chunks, `--${boundary}--\r\n`].map((chunk) => Buffer.from(chunk))),
  };
}
