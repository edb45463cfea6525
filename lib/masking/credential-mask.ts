import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";

export const HIDDEN = "[hidden]";
/** Anything shorter turns up in ordinary text, where hiding it would both spoil the text and give it away. */
const SHORTEST_SECRET = 6;
/** A source may hand out tokens without end. Old ones have expired by the time this many have followed. */
const OBTAINED_KEPT = 16;

/** Such as `secret` or `password`, which a path or a field's name may spell by chance. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,11}$/;
const PROSE_KEY = /^(description|title|default|examples)$/;

/** Hides one source's own credentials wherever it echoes them: as they are, or escaped for a URL, JSON, HTML or base64. */
export class CredentialMask {
  readonly #configured: string[];
  #obtained: string[] = [];
  #spellings: (string | RegExp)[] = [];

  constructor(secrets: string[]) {
    this.#configured = secrets;
    this.#respell();
  }

  get isEmpty(): boolean {
    return this.#spellings.length === 0;
  }

  add(secret: string): void {
    this.#obtained = [...this.#obtained, secret].slice(-OBTAINED_KEPT);
    this.#respell();
  }

  /** Returns JSON-like data with the credentials hidden in its strings and keys. */
  hideIn<Value>(value: Value): Value {
    return this.isEmpty ? value : (this.#hide(value as Json) as Value);
  }

  /** Leaves a credential that is a plain word in names and routes, where hiding it breaks the tool and betrays the word. */
  hideInDefinitions<Value>(value: Value): Value {
    const secrets = [...this.#configured, ...this.#obtained];
    const unmistakable = secrets.filter((secret) => !PLAIN_WORD.test(secret));
    if (unmistakable.length === secrets.length) return this.hideIn(value);
    return new CredentialMask(unmistakable).hideIn(this.#hideInProse(value as Json) as Value);
  }

  #hideInProse(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#hideInProse(item));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [
        key,
        PROSE_KEY.test(key) ? this.#hide(member) : this.#hideInProse(member),
      ]),
    );
  }

  #hide(value: Json): Json {
    if (typeof value === "string") return this.#hideInText(value);
    if (Array.isArray(value)) return value.map((item) => this.#hide(item));
    if (!isJsonObject(value)) return value;

    const copy: JsonObject = {};
    for (const [key, member] of Object.entries(value))
      setMember(copy, this.#hideInText(key), this.#hide(member));
    // Clients refuse a result whose binary content is not valid base64.
    for (const key of ["blob", "data"]) {
      const bytes = copy[key];
      if (typeof bytes === "string" && bytes !== value[key] && "mimeType" in value) copy[key] = btoa(HIDDEN);
    }
    return copy;
  }

  #hideInText(text: string): string {
    if (text.length < SHORTEST_SECRET) return text;
    return this.#spellings.reduce<string>((hidden, spelling) => hidden.replaceAll(spelling, HIDDEN), text);
  }

  #respell(): void {
    const secrets = [...new Set([...this.#configured, ...this.#obtained])].filter(
      (secret) => secret.length >= SHORTEST_SECRET,
    );
    // Longest first, so that a secret which holds another is hidden whole.
    this.#spellings = secrets.sort((a, b) => b.length - a.length).flatMap(spellingsOf);
  }
}

const ESCAPABLE = /[^\w.-]/gu;
/** A pattern's size is limited, and a secret is of no use without this much of it. */
const LONGEST_PATTERN = 1000;

const NAMED_ESCAPES: Record<string, string[]> = {
  "&": ["&amp;"],
  "<": ["&lt;"],
  ">": ["&gt;"],
  '"': ["&quot;"],
  "'": ["&apos;"],
  "/": ["\\/"],
  " ": ["+"],
};

function spellingsOf(secret: string): (string | RegExp)[] {
  const literals = [...new Set([secret, ...base64Spellings(secret)])].filter(
    (text) => text.length >= SHORTEST_SECRET,
  );
  if (secret.search(ESCAPABLE) < 0) return literals;

  // Encoders differ in which characters they escape, so each may come in any of its forms.
  const pattern = secret
    .slice(0, LONGEST_PATTERN)
    .replace(/[^\w-]/gu, (character) => `(?:${formsOf(character).join("|")})`);
  const escaped = new RegExp(pattern, "g");
  // What matches more of the secret goes first, so that no tail is left.
  return secret.length > LONGEST_PATTERN ? [...literals, escaped] : [escaped, ...literals];
}

/** As patterns: for a URL, for JSON, for HTML, and as it is. */
function formsOf(character: string): string[] {
  const hex = (code: number, digits: number) =>
    code
      .toString(16)
      .padStart(digits, "0")
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const point = character.codePointAt(0) ?? 0;
  const literals = new Set([
    ...(NAMED_ESCAPES[character] ?? []),
    JSON.stringify(character).slice(1, -1),
    character,
  ]);
  return [
    // A URL inside a URL has its percent signs escaped again.
    Array.from(Buffer.from(character), (byte) => `%(?:25)?${hex(byte, 2)}`).join(""),
    character
      .split("")
      .map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`)
      .join(""),
    `&#0*${point};`,
    `&#[xX]0*${hex(point, 1)};`,
    ...Array.from(literals, (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")),
  ];
}

/** Within longer base64 a secret starts at one of three offsets, and its edges blend with its neighbours. */
function base64Spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const embedded = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  return [bytes.toString("base64"), ...embedded];
}
