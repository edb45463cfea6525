import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";

export const HIDDEN = "[hidden]";
/** Anything shorter turns up in ordinary text, where hiding it would both spoil the text and give it away. */
const SHORTEST_SECRET = 6;
/** A source may hand out tokens without end. Old ones have expired by the time this many have followed. */
const OBTAINED_KEPT = 16;

/** Hides one source's own credentials wherever it echoes them: as they are, or escaped for a URL, JSON, HTML or base64. */
export class CredentialMask {
  readonly #configured: string[];
  #obtained: string[] = [];
  #spellings: string[] = [];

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
    return this.#spellings.reduce((hidden, spelling) => hidden.replaceAll(spelling, HIDDEN), text);
  }

  #respell(): void {
    const secrets = [...this.#configured, ...this.#obtained].filter(
      (secret) => secret.length >= SHORTEST_SECRET,
    );
    const spellings = new Set(secrets.flatMap(spellingsOf));
    // Longest first, so that a secret which holds another is hidden whole.
    this.#spellings = [...spellings]
      .filter((text) => text.length >= SHORTEST_SECRET)
      .sort((a, b) => b.length - a.length);
  }
}

const HTML_ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inForm = new URLSearchParams({ "": secret }).toString().slice(1);
  return [
    secret,
    inJson,
    inJson.replaceAll("/", "\\/"),
    inForm,
    encodeURIComponent(Buffer.from(secret).toString()),
    secret.replace(/[&<>"']/g, (character) => HTML_ESCAPES[character] ?? character),
    ...base64Spellings(secret),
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
