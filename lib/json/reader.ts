import { JsonError } from "./error";
import { findClosingQuote, survivesAsDouble } from "./tokens";
import { ExactNumber, type Json, type JsonObject, setMember } from "./value";

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE]([+-]?\d+))?/y;

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const NEEDS_DECODING = /[\\\u0000-\u001f]/;

/** Keeps arithmetic on exponents exact. RFC 8259 lets a parser limit the range of numbers. */
const MAX_EXPONENT = 1e15;

/** The slow path of `parseJson`, for exact numbers and syntax errors. The caller has checked the depth. */
export function readJson(text: string, uniqueKeys = false): Json {
  return new Reader(text, uniqueKeys).document();
}

class Reader {
  private readonly text: string;
  private readonly uniqueKeys: boolean;
  private position = 0;

  constructor(text: string, uniqueKeys: boolean) {
    this.text = text;
    this.uniqueKeys = uniqueKeys;
  }

  document(): Json {
    const value = this.value();
    if (this.peek() !== undefined) this.fail("expected the end of the text");
    return value;
  }

  private value(): Json {
    switch (this.peek()) {
      case "{":
        return this.object();
      case "[":
        return this.array();
      case '"':
        return this.string();
      case "t":
        return this.word("true", true);
      case "f":
        return this.word("false", false);
      case "n":
        return this.word("null", null);
      default:
        return this.number();
    }
  }

  private object(): JsonObject {
    const object: JsonObject = {};
    this.position++;
    if (this.take("}")) return object;
    do {
      if (this.peek() !== '"') this.fail("expected a key in double quotes");
      const key = this.string();
      if (this.uniqueKeys && Object.hasOwn(object, key)) {
        throw new JsonError("duplicate", `Invalid JSON at position ${this.position}: the key is repeated`);
      }
      if (!this.take(":")) this.fail("expected a colon");
      setMember(object, key, this.value());
    } while (this.take(","));
    if (!this.take("}")) this.fail("expected a comma or a closing brace");
    return object;
  }

  private array(): Json[] {
    const array: Json[] = [];
    this.position++;
    if (this.take("]")) return array;
    do {
      array.push(this.value());
    } while (this.take(","));
    if (!this.take("]")) this.fail("expected a comma or a closing bracket");
    return array;
  }

  private string(): string {
    const end = findClosingQuote(this.text, this.position);
    if (end === -1) this.fail("the string is never closed");
    const content = this.text.slice(this.position + 1, end);
    const string = NEEDS_DECODING.test(content) ? this.decode(content) : content;
    this.position = end + 1;
    return string;
  }

  private decode(content: string): string {
    try {
      return JSON.parse(`"${content}"`);
    } catch {
      return this.fail("the string holds a bad escape or an unescaped control character");
    }
  }

  private number(): number | ExactNumber {
    NUMBER.lastIndex = this.position;
    const [literal, exponent = 0] = NUMBER.exec(this.text) ?? this.fail("expected a value");
    const survives = survivesAsDouble(literal);
    if (!survives && Math.abs(Number(exponent)) > MAX_EXPONENT) this.fail("the exponent is out of range");
    this.position += literal.length;
    return survives ? Number(literal) : new ExactNumber(literal);
  }

  private word(spelling: string, value: Json): Json {
    if (!this.text.startsWith(spelling, this.position)) this.fail("expected a value");
    this.position += spelling.length;
    return value;
  }

  /** Moves past white space and returns the next character. */
  private peek(): string | undefined {
    let next = this.text[this.position];
    while (next === " " || next === "\n" || next === "\r" || next === "\t") next = this.text[++this.position];
    return next;
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.position++;
    return true;
  }

  private fail(problem: string): never {
    const cause = this.position < this.text.length ? problem : "the text ends too early";
    throw new JsonError("syntax", `Invalid JSON at position ${this.position}: ${cause}`);
  }
}
