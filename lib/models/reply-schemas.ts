import type { ProviderApi } from "@/lib/db/generated/enums";
import { parseStored } from "@/lib/json/stored";
import type { Json } from "@/lib/json/value";
import { type CompiledSchema, compileSchema } from "@/lib/schemas/compile";
import { type DeclaredIssue, issueDeclarer } from "@/lib/schemas/declared-issues";
import { strictFormOf } from "./structured-output";

const MOST_SCHEMAS = 500;
const MOST_CHARACTERS = 2_000_000;

export interface ReplySchema {
  schema: Json;
  /** None for a value that fits. */
  check(value: Json): DeclaredIssue[];
  /** Worked out once, and shared between calls. */
  formFor(api: ProviderApi): ReturnType<typeof strictFormOf>;
}

type Compiled = ReplySchema | Extract<CompiledSchema, { ok: false }>;

/** The schemas that replies were last held to, compiled. Callers send their own, so only so many are kept. */
export class ReplySchemas {
  readonly #recent = new Map<string, Promise<Compiled>>();
  #characters = 0;

  get size(): number {
    return this.#recent.size;
  }

  /** With `closedKeys`, an object takes only the keys that it declares, unless it says otherwise. */
  compiled(text: string, closedKeys: boolean): Promise<Compiled> {
    const key = `${Number(closedKeys)}${text}`;
    const compiled = this.#recent.get(key) ?? compileReplySchema(parseStored(text), closedKeys);
    if (!this.#recent.delete(key)) this.#characters += key.length;
    this.#recent.set(key, compiled);

    for (const oldest of this.#recent.keys()) {
      if (this.#recent.size <= MOST_SCHEMAS && this.#characters <= MOST_CHARACTERS) break;
      this.#recent.delete(oldest);
      this.#characters -= oldest.length;
    }
    return compiled;
  }
}

export async function compileReplySchema(schema: Json, closedKeys: boolean): Promise<Compiled> {
  const compiled = await compileSchema(schema, { closedKeys });
  if (!compiled.ok) return compiled;
  const declare = issueDeclarer(schema);
  const forms: Partial<Record<ProviderApi, ReturnType<typeof strictFormOf>>> = {};
  return {
    schema,
    check: (value) => compiled.validate(value).map((issue) => declare(issue, value)),
    formFor: (api) => (forms[api] ??= strictFormOf(schema, api)),
  };
}
