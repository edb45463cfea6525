import { isDeepStrictEqual } from "node:util";
import type { Node } from "jsonc-parser";
import { setupFailed } from "@/lib/core/errors";
import { parseSyntax } from "@/lib/json/syntax-tree";

export type Path = string[];

const DEFAULT_INDENT = "  ";

/**
 * A JSON object as someone saved it. An edit touches only the value that it is about and follows the file's
 * indentation and line ends, and removing what was added gives the same text back.
 */
export class SettingsText {
  readonly #file: string;
  #text: string;
  #root: Node;

  /** `file` names it in errors. A blank text counts as an empty object. */
  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text.trim() === "" ? `${text}{}\n` : text;
    this.#root = this.#parse();
  }

  get text(): string {
    return this.#text;
  }

  get(path: Path): unknown {
    const node = this.#find(path);
    return node && this.#valueOf(node);
  }

  /** The parent must exist. */
  set(path: Path, value: unknown): void {
    const node = this.#find(path);
    if (node) this.#splice(node.offset, endOf(node), JSON.stringify(value));
    else this.#addTo(this.#container(path.slice(0, -1), "object"), value, path.at(-1));
  }

  remove(path: Path): void {
    const property = this.#find(path)?.parent;
    if (property) this.#cut(property);
  }

  hasItem(path: Path, item: unknown): boolean {
    return this.#findItem(path, item) !== undefined;
  }

  addItem(path: Path, item: unknown): void {
    this.#addTo(this.#container(path, "array"), item);
  }

  removeItem(path: Path, item: unknown): void {
    const node = this.#findItem(path, item);
    if (node) this.#cut(node);
  }

  #parse(): Node {
    // A space in place of a byte order mark keeps every offset.
    const text = this.#text.replace(/^\uFEFF/, " ");
    const { root, fault } = parseSyntax(text, { disallowComments: true });
    if (fault) {
      const before = text.slice(0, fault.offset);
      const isTrailingComma = before.trimEnd().endsWith(",") && /[\]}]/.test(text.charAt(fault.offset));
      const cause = isTrailingComma ? "a comma comes before the closing bracket" : fault.cause;
      throw setupFailed(`${this.#file} is not valid JSON. Line ${before.split("\n").length}: ${cause}.`);
    }
    if (root?.type !== "object") throw setupFailed(`${this.#file} must hold a JSON object.`);
    return root;
  }

  /** Of a name that is given twice, the last counts, as it does for `JSON.parse`. */
  #find(path: Path): Node | undefined {
    let node: Node | undefined = this.#root;
    for (const name of path) {
      const properties: Node[] = (node?.type === "object" && node.children) || [];
      node = properties.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1];
    }
    return node;
  }

  #findItem(path: Path, item: unknown): Node | undefined {
    const list = this.#find(path);
    if (list?.type !== "array") return undefined;
    return list.children?.findLast((node) => isDeepStrictEqual(this.#valueOf(node), item));
  }

  #container(path: Path, type: "object" | "array"): Node {
    const node = this.#find(path);
    if (node?.type === type) return node;
    const expected = type === "array" ? "a list" : "an object";
    throw setupFailed(`In ${this.#file}, ${path.join(".")} must be ${expected}.`);
  }

  #valueOf(node: Node): unknown {
    return JSON.parse(this.#text.slice(node.offset, endOf(node)));
  }

  #addTo(container: Node, value: unknown, name?: string): void {
    const label = name === undefined ? "" : `${JSON.stringify(name)}: `;
    const lineEnd = this.#text.includes("\r\n") ? "\r\n" : "\n";
    const step = /\n([ \t]+)"/.exec(this.#text)?.[1] ?? DEFAULT_INDENT;
    const onNewLine = (indent: string) =>
      `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", lineEnd + indent);

    const last = container.children?.at(-1);
    if (!last) {
      const indent = this.#indentAt(container.offset);
      this.#splice(container.offset + 1, endOf(container) - 1, onNewLine(indent + step) + lineEnd + indent);
      return;
    }
    const isOneLine = !this.#text.slice(container.offset, last.offset).includes("\n");
    const addition = isOneLine ? ` ${label}${JSON.stringify(value)}` : onNewLine(this.#indentAt(last.offset));
    this.#splice(endOf(last), endOf(last), `,${addition}`);
  }

  #cut(member: Node): void {
    const container = member.parent ?? this.#root;
    const siblings = container.children ?? [];
    const position = siblings.indexOf(member);
    const [previous, next] = [siblings[position - 1], siblings[position + 1]];
    if (previous) this.#splice(endOf(previous), endOf(member), "");
    else if (next) this.#splice(member.offset, next.offset, "");
    else this.#splice(container.offset + 1, endOf(container) - 1, "");
  }

  #indentAt(offset: number): string {
    const line = this.#text.slice(this.#text.lastIndexOf("\n", offset) + 1, offset);
    return /^[ \t]*/.exec(line)?.[0] ?? "";
  }

  #splice(from: number, to: number, text: string): void {
    this.#text = this.#text.slice(0, from) + text + this.#text.slice(to);
    this.#root = this.#parse();
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
