import { tryParseJson } from "@/lib/json/parse";
import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import { isBinary, textInBinary } from "../binary";
import { Container, siblingsNamed } from "./container";
import { Field } from "./field";
import { isPlainKey, maskKey } from "./keys";
import type { Pass } from "./pass";
import { isCompactJsonOf, spellsValue } from "./same-json";
import type { Steps } from "./steps";
import { maskString } from "./text";
import { isContainer, maskJson } from "./values";

/** Parsing a longer text in one go would hold up other calls. */
const LONGEST_PARSED = 256 * 1024;
const BLOCK_TYPES = new Set<Json>(["text", "image", "audio", "resource", "resource_link"]);
/** Members that hold content blocks, messages or a resource's contents. */
const CARRIERS = new Set(["content", "contents", "messages", "resource"]);

/** Masks an MCP result of any kind. Members that it does not know are masked as any JSON is. */
export class ResultReader {
  readonly #pass: Pass;
  /** Each text of the result, and what the agent gets for it. */
  readonly #texts: { raw: string; shown: string }[] = [];

  constructor(pass: Pass) {
    this.#pass = pass;
  }

  *read(result: JsonObject): Steps<JsonObject> {
    this.#pass.isError = result.isError === true || typeof result.message === "string";
    const masked = yield* this.#readPart(result, true);
    const { structuredContent } = result;
    if (structuredContent === undefined) return masked;
    const shown = yield* this.#readStructured(structuredContent);
    return shown === structuredContent ? masked : { ...masked, structuredContent: shown };
  }

  *#readPart(part: JsonObject, isResult: boolean): Steps<JsonObject> {
    const pass = this.#pass;
    let masked = part;
    let others: Container | undefined;
    for (const key in part) {
      const value = part[key] as Json;
      let shownKey = key;
      let shown = value;
      if (
        key === "type"
          ? BLOCK_TYPES.has(value)
          : isResult && (key === "structuredContent" || (key === "isError" && typeof value === "boolean"))
      )
        continue;
      if (key === "text" && typeof value === "string") {
        shown = yield* this.#readText(value);
      } else if (typeof value === "string" && isBinary(part, key)) {
        shown = yield* this.#readBinary(value, part);
      } else if (CARRIERS.has(key) && isContainer(value)) {
        shown = yield* this.#readParts(value);
      } else {
        others ??= new Container(
          pass,
          Object.assign(new Field(), { subject: "uri" in part ? "thing" : undefined }),
          undefined,
          false,
        );
        const field = others.member(key);
        if (!isPlainKey(pass, others.field, field)) shownKey = (yield* maskKey(pass, others, key)).shown;
        shown = yield* maskJson(
          pass,
          field.settle?.(siblingsNamed(pass, Object.keys(part)), -1) ?? field,
          others,
          value,
        );
      }
      if (shown === value && shownKey === key) continue;
      if (masked === part) masked = { ...part };
      if (shownKey !== key) delete masked[key];
      setMember(masked, shownKey, shown);
    }
    return masked;
  }

  *#readParts(parts: Json): Steps<Json> {
    if (isJsonObject(parts)) return yield* this.#readPart(parts, false);
    if (!Array.isArray(parts)) return yield* maskJson(this.#pass, this.#pass.fields.root, undefined, parts);
    let masked = parts;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index] as Json;
      const shown = isJsonObject(part) ? yield* this.#readPart(part, false) : yield* this.#readParts(part);
      if (this.#pass.pace.isDueAfter(64)) yield;
      if (shown === part) continue;
      if (masked === parts) masked = parts.slice();
      masked[index] = shown;
    }
    return masked;
  }

  *#readText(raw: string): Steps<string> {
    const pass = this.#pass;
    pass.observer?.nextRecord();
    const shown = yield* maskString(pass, pass.fields.root, undefined, raw);
    this.#texts.push({ raw, shown });
    return shown;
  }

  *#readBinary(base64: string, { type, mimeType }: JsonObject): Steps<string> {
    const raw = textInBinary(base64, mimeType);
    if (raw === undefined) {
      this.#pass.leaveUninspected(type === "image" || type === "audio" ? type : "blob");
      return base64;
    }
    const shown = yield* this.#readText(raw);
    return shown === raw ? base64 : Buffer.from(shown).toString("base64");
  }

  /** Servers repeat structured content as text, as it is or under one key. Then the text's masking serves for both. */
  *#readStructured(value: Json): Steps<Json> {
    const pass = this.#pass;
    const wrapper = wrapperOf(value);
    const inner = wrapper && (value as JsonObject)[wrapper];
    for (const { raw, shown } of this.#texts.slice(0, 4)) {
      if (wrapper && inner === raw) return shown === raw ? value : { [wrapper]: shown };
      const isWhole =
        (raw.length <= LONGEST_PARSED && isCompactJsonOf(raw, value)) || (yield* spellsValue(raw, value));
      if (!isWhole && !(inner && (yield* spellsValue(raw, inner)))) continue;

      const isSettled = !pass.secretsOnly && isContainer(isWhole ? value : (inner as Json));
      if (isSettled && shown === raw) return value;
      const parsed = isSettled && shown.length <= LONGEST_PARSED ? tryParseJson(shown) : undefined;
      if (parsed !== undefined) return isWhole ? parsed : { [wrapper as string]: parsed };
      return yield* pass.quietly(maskJson(pass, pass.fields.root, undefined, value));
    }
    pass.observer?.nextRecord();
    return yield* maskJson(pass, pass.fields.root, undefined, value);
  }
}

function wrapperOf(value: Json): string | undefined {
  if (!isJsonObject(value)) return undefined;
  const key = ["result", "content"].find((candidate) => candidate in value);
  return key && Object.keys(value).length === 1 ? key : undefined;
}
