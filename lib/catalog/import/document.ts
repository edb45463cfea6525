import { createScanner, type Node } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { GatehouseError } from "@/lib/core/errors";
import { parseSyntax } from "@/lib/json/syntax-tree";

const TOML_START = /^(\s*#.*\n)*\s*(\[+[\w"']|[\w.-]+\s*=)/;
const CODE_FENCE = /^[ \t]*```\w*[ \t]*$/gm;

/** Reads JSON with comments, or TOML. A refusal gives the line and the cause, and never quotes the text. */
export function readDocument(pasted: string): unknown {
  const text = pasted
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    // Text copied from a web page is often spaced with no-break spaces.
    .replaceAll("\u00A0", " ")
    .replace(CODE_FENCE, "");
  if (text.trim() === "") throw unreadable("it is empty");
  try {
    return TOML_START.test(text) ? readToml(text) : readJson(text);
  } catch (error) {
    throw error instanceof RangeError ? unreadable("it is nested too deeply") : error;
  }
}

export function unreadable(cause: string): GatehouseError {
  return new GatehouseError("INVALID_REQUEST", `text: ${cause}`);
}

function readToml(text: string): unknown {
  try {
    return parseToml(text, { integersAsBigInt: true });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The lines after the first quote the document.
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    throw unreadable(`line ${error.line}: ${cause}`);
  }
}

function readJson(pasted: string): unknown {
  const text = startsWithName(pasted) ? `{${pasted}\n}` : pasted.replace(/,\s{0,200}$/, "");
  const lineAt = (offset: number) => Math.min(lineCount(text.slice(0, offset)), lineCount(pasted.trimEnd()));

  const { root, fault } = parseSyntax(text, { allowTrailingComma: true });
  if (fault) throw unreadable(`line ${lineAt(fault.offset)}: ${fault.cause}`);

  function toValue(node: Node | undefined): unknown {
    // A program receives a number as text, so its digits are kept as written.
    if (node?.type === "number") return text.slice(node.offset, node.offset + node.length);
    if (node?.type === "array") return node.children?.map(toValue);
    if (node?.type !== "object") return node?.value;

    const members = new Map<string, unknown>();
    for (const { children: [name, value] = [], offset } of node.children ?? []) {
      if (members.has(name?.value)) throw unreadable(`line ${lineAt(offset)}: this name is given twice`);
      members.set(name?.value, toValue(value));
    }
    return Object.fromEntries(members);
  }
  return toValue(root);
}

/** A fragment cut out of a larger file starts with a name, where a whole document starts with a brace. */
function startsWithName(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return text[scanner.getTokenOffset()] === '"';
}

function lineCount(text: string): number {
  return text.split("\n").length;
}
