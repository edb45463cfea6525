import { Document, isScalar, type Node, Pair, parse, Scalar, YAMLMap, YAMLSeq } from "yaml";
import { isExactNumber } from "@/lib/json/value";
import { CUSTOM_TAGS, JSON_TAG } from "./scalar";
import { escapeVariables } from "./variables";

const SAFELY_PLAIN = /^[A-Za-z/][\w./*@-]*(:\/\/[\w./@-]*(:\d+[\w./-]*)?)?$/;
const LONGEST_INLINE_LIST = 70;

/** `value` holds maps, lists, scalars and nodes. Its texts are written as they are, and its keys are escaped. */
export function writeYaml(value: unknown): string {
  const document = new Document(undefined, { customTags: CUSTOM_TAGS });
  document.contents = toNode(value);
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false });
}

/** A reference whose variable holds JSON. */
export function jsonReference(spelling: string): Scalar {
  return Object.assign(textNode(spelling), { tag: JSON_TAG });
}

function toNode(value: unknown): Node {
  if (isScalar(value)) return value;
  if (typeof value === "string") return textNode(value);
  if (isExactNumber(value)) return jsonReference(value.text);

  if (value instanceof Map) {
    const map = new YAMLMap();
    map.items = [...value].map(([key, item]) => new Pair(keyNode(key), toNode(item)));
    return map;
  }
  if (Array.isArray(value)) {
    const list = new YAMLSeq<Node>();
    list.items = value.map(toNode);
    list.flow = list.items.every(isScalar) && value.join(", ").length <= LONGEST_INLINE_LIST;
    return list;
  }
  return new Scalar(value);
}

function keyNode(key: string): Scalar {
  const node = textNode(escapeVariables(key));
  return node.type === "BLOCK_LITERAL" ? Object.assign(node, { type: "QUOTE_DOUBLE" }) : node;
}

/** The library still quotes a plain text that would read as a number, a boolean or null. */
function textNode(text: string): Scalar {
  const node = new Scalar(text);
  node.type = SAFELY_PLAIN.test(text) ? "PLAIN" : fitsBlock(text) ? "BLOCK_LITERAL" : "QUOTE_DOUBLE";
  return node;
}

/** A block keeps a document readable, but cannot hold every run of white space. */
function fitsBlock(text: string): boolean {
  if (!/^\S.*\n/.test(text) || /[\r\u2028\u2029\ufeff]|\s\n$|[^\S\n]$/.test(text)) return false;
  const block = Object.assign(new Scalar(text), { type: "BLOCK_LITERAL" });
  return parse(new Document([block]).toString({ lineWidth: 0 }))[0] === text;
}
