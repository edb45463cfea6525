import { isUtf8 } from "node:buffer";
import { STATUS_CODES } from "node:http";
import { isJsonError, parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import type { Delivery } from "../connector";
import { misbehaved, timedOut, unavailable } from "../faults";
import { errorAnswer } from "../tools";
import { BINARY_TYPE, essenceOf, isConcreteType, isJsonType, isTextType } from "./media-types";
import type { HttpResponse } from "./transport";

const MAX_ERROR_LENGTH = 4000;

/** What an agent needs in order to find what it made, fetch the next page or try again. */
const USEFUL_HEADERS = [
  "Location",
  "Link",
  "Retry-After",
  "ETag",
  "Content-Range",
  "X-Total-Count",
  "X-Next-Page",
];

export interface Reading {
  isRead: boolean;
  jsonDepth: number;
  /** Applied before a text is cut short, since half of a credential would not be recognised later. */
  hideCredentials(text: string): string;
}

export function deliveryOf(response: HttpResponse, reading: Reading): Delivery {
  const { status } = response;
  if (!reading.isRead && (status === 502 || status === 504)) {
    const message = `A gateway in front of the source answered HTTP ${status}, so the source may have acted.`;
    return { kind: "lost", fault: status === 504 ? timedOut(message) : unavailable(message) };
  }
  // "See Other" is how a server says that a write is done, and "Not Modified" answers a conditional read.
  const succeeded = status < 300 || status === 304 || (status === 303 && !reading.isRead);
  if (!succeeded) return failure(response, reading);

  try {
    return { kind: "answered", result: success(response, reading) };
  } catch (error) {
    const cause = isJsonError(error)
      ? `its JSON is unusable: ${error.message}`
      : "its text is not in the charset that it names";
    return { kind: "lost", fault: misbehaved(`The source answered HTTP ${status}, but ${cause}.`) };
  }
}

function success(response: HttpResponse, { jsonDepth }: Reading): JsonObject {
  const head = headOf(response);
  const headBlock = { type: "text", text: head.join("\n") };
  if (response.body.length === 0) return { content: [headBlock] };

  const notes = head.length > 1 ? [headBlock] : [];
  const text = decodeText(response, { fatal: true });
  if (text === undefined) return { content: [binaryBlock(response), ...notes] };
  // Some frameworks send a space or a line break for "no content".
  if (text.trim() === "") return { content: [headBlock] };
  if (!isJsonType(mediaTypeOf(response))) return { content: [{ type: "text", text }, ...notes] };

  // Written again, so that no escape hides anything in the text from the gate's inspection.
  const data = parseJson(text, { maxDepth: jsonDepth });
  return {
    content: [{ type: "text", text: stringifyJson(data) }, ...notes],
    structuredContent: isJsonObject(data) ? data : { result: data },
  };
}

function failure(response: HttpResponse, reading: Reading): Delivery {
  const lines = headOf(response);
  if (response.status < 400) {
    const caution = reading.isRead ? "" : " The source may have acted on the call.";
    lines.push(
      `Gatehouse follows a redirect only for a read, and only within the source's origin.${caution}`,
    );
  }
  const text = reading.hideCredentials(errorText(response));
  if (text)
    lines.push(
      "",
      text.length > MAX_ERROR_LENGTH
        ? `${text.slice(0, MAX_ERROR_LENGTH).replace(/[^\s,]{1,200}$/u, "")}… (cut)`
        : text,
    );
  return errorAnswer(response.status < 400 ? "HTTP_REDIRECT" : "HTTP_ERROR", lines.join("\n"));
}

/** The status is the news, so a body that is damaged does not hide it. */
function errorText(response: HttpResponse): string {
  let text = "";
  try {
    text = decodeText(response, { fatal: false }) ?? "";
    return stringifyJson(parseJson(text));
  } catch {
    return text;
  }
}

function headOf({ status, headers }: HttpResponse): string[] {
  const lines = [`HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim()];
  for (const name of USEFUL_HEADERS) {
    const value = [headers[name.toLowerCase()] ?? []].flat().join(", ");
    // A weak tag cannot be used in If-Match.
    if (value && !value.startsWith("W/")) lines.push(`${name}: ${value}`);
  }
  return lines;
}

function mediaTypeOf({ headers }: HttpResponse): string {
  return [headers["content-type"]].flat()[0] ?? "";
}

/** Undefined for binary data. What is valid UTF-8 counts as text whatever its label, so that the gate inspects it. */
function decodeText(response: HttpResponse, options: { fatal: boolean }): string | undefined {
  const { body } = response;
  const mediaType = mediaTypeOf(response);
  const isText = isJsonType(mediaType) || isTextType(mediaType);
  if (!isText) return isUtf8(body) && !body.includes(0) ? body.toString() : undefined;

  const charset = /;\s*charset="?([\w.:-]+)/i.exec(mediaType)?.[1];
  return new TextDecoder(charset ?? "utf-8", options).decode(body);
}

function binaryBlock(response: HttpResponse): Json {
  const essence = essenceOf(mediaTypeOf(response));
  const mimeType = isConcreteType(essence) ? essence : BINARY_TYPE;
  const data = response.body.toString("base64");
  const [type = ""] = mimeType.split("/");
  if (type === "image" || type === "audio") return { type, data, mimeType };
  return { type: "resource", resource: { uri: "gatehouse:response", mimeType, blob: data } };
}
