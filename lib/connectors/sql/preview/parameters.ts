import { type Syntax, tokensOf } from "@/lib/facts/sql/tokens";
import type { Json } from "@/lib/json/value";
import type { Statement } from "../dialect";
import { Unpinned } from "./unpinned";

/** No statement holds a NUL, so nothing else can be mistaken for one of these. */
const SLOT = /\?\0(\d+)\0/g;
const NUMBERED = /\$(\d+)/y;

/** A statement whose clauses can be left out, repeated and reordered, each taking its parameters with it. */
export class Template {
  /** The SQL, with a slot for each placeholder. */
  readonly text: string;
  readonly #params: Json[];
  readonly #isNumbered: boolean;

  constructor({ sql, params }: Statement, syntax: Syntax, placeholders: "numbered" | "in order") {
    this.#params = params;
    this.#isNumbered = placeholders === "numbered";
    let text = "";
    let copied = 0;
    let count = 0;
    for (const { kind, start } of tokensOf(sql, syntax)) {
      if (kind !== "symbol") continue;
      NUMBERED.lastIndex = start;
      const [spelling, number] = this.#isNumbered ? (NUMBERED.exec(sql) ?? []) : [sql[start] === "?" && "?"];
      if (!spelling) continue;
      const position = number ? Number(number) : count + 1;
      count = Math.max(count, position);
      text += `${sql.slice(copied, start)}?\0${position - 1}\0`;
      copied = start + spelling.length;
    }
    if (count !== params.length) throw new Unpinned("The placeholders and the parameters differ in number.");
    this.text = text + sql.slice(copied);
  }

  /** Turns SQL made from parts of `text` into a statement. */
  bind(text: string): Statement {
    const params: Json[] = [];
    const positions = new Map<string, number>();
    const sql = text.replace(SLOT, (_, index: string) => {
      if (!this.#isNumbered || !positions.has(index)) {
        positions.set(index, params.push(this.#params[Number(index)] ?? null));
      }
      return this.#isNumbered ? `$${positions.get(index)}` : "?";
    });
    return { sql, params };
  }
}
