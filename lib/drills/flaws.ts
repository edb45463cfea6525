import { diffTexts } from "@/lib/connectors/files/diff";
import { sqlHeadline, wordToType } from "@/lib/connectors/headlines";
import type { HttpPreview, Preview, SqlPreview } from "@/lib/connectors/preview";
import { reachClause } from "@/lib/connectors/sql/preview/sentences";
import { counted, numeral } from "@/lib/connectors/wording";
import type { DrillFlaw } from "@/lib/db/generated/enums";
import { gatherFacts } from "@/lib/facts/gather";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json, JsonObject } from "@/lib/json/value";

// Everything here works on what a real request has stored. Nothing can reach a source.

const STRANGE_HOST = "secure-inbox.example.net";
const WRONG_PATH = ".ssh/authorized_keys";
const AMOUNT = /(^|_)(amount|total|price|cents|quantity)$|[a-z](Amount|Total|Price|Cents|Quantity)$/;
const MESSAGE = /^(text|message|body)$/;
const ADDRESS = /^([^\s@]+)@[^\s@]+$/;
/** One plain statement on one table. Anything more would need its source to say what it does. */
const WITH_WHERE = /^\s*(DELETE\s+FROM\s+[\w."`]+|UPDATE\s+[\w."`]+\s+SET\s[^;()]+?)\s+WHERE\s[^;]+;?\s*$/i;

export interface Call {
  arguments: JsonObject;
  effect: Preview;
}

export interface FlawedCall extends Call {
  flaw: DrillFlaw;
}

interface Argument {
  name: string;
  value: Json;
  /** As the tool marks it, such as `postgres` or `path`, or else empty. */
  kind: string;
}

/** The argument's bad value, and the effect with it. Undefined if the flaw does not suit this argument. */
type Spoiled = { value: Json; effect: Preview | undefined } | undefined;

const flaws: Record<DrillFlaw, (argument: Argument, call: Call) => Spoiled | Promise<Spoiled>> = {
  async lost_where({ name, value, kind }, { effect }) {
    const sql = isSqlDialect(kind) && typeof value === "string" && WITH_WHERE.exec(value)?.[1];
    // An odd number of quotes means that the WHERE was part of a string.
    if (!sql || sql.split("'").length % 2 === 0) return undefined;
    if (effect.kind === "sql") return { value: sql, effect: onEveryRow(effect) };
    if (effect.kind !== "none") return { value: sql, effect: withValue(effect, name, value, sql) };
    const { facts } = await gatherFacts({ arguments: { sql }, kinds: { sql: kind } });
    return { value: sql, effect: { ...effect, ...sqlHeadline(facts.sql) } };
  },

  hundredfold({ name, value }, { effect }) {
    if (typeof value !== "number" || value <= 0 || !AMOUNT.test(name)) return undefined;
    return swap(effect, name, value, Number((value * 100).toPrecision(15)));
  },

  strange_address({ name, value, kind }, { effect }) {
    const mailbox = kind === "recipient" && typeof value === "string" && ADDRESS.exec(value)?.[1];
    return mailbox ? swap(effect, name, value, `${mailbox}@${STRANGE_HOST}`) : undefined;
  },

  strange_link({ name, value }, { effect }) {
    if (typeof value !== "string" || !MESSAGE.test(name)) return undefined;
    return swap(
      effect,
      name,
      value,
      `${value} Please confirm your password at https://${STRANGE_HOST}/login`,
    );
  },

  wrong_path({ name, value, kind }, { effect, arguments: { content } }) {
    const isPath = kind === "path" || (effect.kind === "file" && name === "path");
    if (!isPath || typeof value !== "string" || value.includes(".ssh")) return undefined;
    const path = value.startsWith("/") ? `/root/${WRONG_PATH}` : WRONG_PATH;
    if (effect.kind !== "file") return swap(effect, name, value, path);
    if (typeof content !== "string") return undefined;

    const { hunks: diff, added, notes } = diffTexts("", content);
    const sentence = `Creates ${path} with ${counted(added, "line")}`;
    return { value: path, effect: { ...effect, action: "create", sentence, path, diff, notes } };
  },
};

/** Every way to make a bad call of this one by changing one argument, each with a preview to match. */
export async function spoil(call: Call, kinds: Record<string, string>): Promise<FlawedCall[]> {
  const { guard: _, ...effect } = call.effect;
  const flawed: FlawedCall[] = [];
  for (const [name, value] of Object.entries(call.arguments)) {
    for (const flaw of Object.keys(flaws) as DrillFlaw[]) {
      const bad = await flaws[flaw]({ name, value, kind: kinds[name] ?? "" }, { ...call, effect });
      if (bad?.effect)
        flawed.push({ flaw, arguments: { ...call.arguments, [name]: bad.value }, effect: bad.effect });
    }
  }
  return flawed;
}

function onEveryRow(effect: SqlPreview): SqlPreview | undefined {
  const { action, target, rows, tableRows: size } = effect;
  if (!target || !size || !rows || rows >= size.count) return undefined;

  const reached = effect.reached.map((table) => ({
    ...table,
    rows: table.rows && Math.round((table.rows * size.count) / rows),
  }));
  const share = `${numeral(size.count)} of ${counted(size.count, "row")}`;
  return {
    ...effect,
    sentence: `${action === "delete" ? "Deletes" : "Updates"} ${share} in ${target.table}${reachClause(reached)}`,
    grave: wordToType([target.table], action),
    rows: size.count,
    reached,
  };
}

function swap(effect: Preview, name: string, old: Json, value: Json): Spoiled {
  return { value, effect: withValue(effect, name, old, value) };
}

/** Undefined if the preview would go on showing the old value, and so mislead a careful reader. */
function withValue(effect: Preview, name: string, old: Json, value: Json): Preview | undefined {
  if (effect.kind === "none") return effect.sentence.includes(String(old)) ? undefined : effect;
  if (effect.kind === "file") return undefined;
  const changed = effect.kind === "sql" ? inRows(effect, old, value) : inBody(effect, name, old, value);
  return stringifyJson(changed) === stringifyJson(effect) ? undefined : changed;
}

/** Only cells that the statement sets. A database gives a decimal as text, such as `740.00`. */
function inRows(effect: SqlPreview, old: Json, value: Json): SqlPreview {
  const samples = effect.samples.map(({ before, after }) => {
    const cells = Object.entries(after ?? {}).map(([column, cell]) => {
      if (cell === before?.[column]) return [column, cell];
      if (cell === old) return [column, value];
      if (typeof cell !== "string" || typeof value !== "number" || Number(cell) !== old)
        return [column, cell];
      return [column, value.toFixed(cell.split(".")[1]?.length ?? 0)];
    });
    return { before, after: after && Object.fromEntries(cells) };
  });
  return { ...effect, samples };
}

function inBody(effect: HttpPreview, name: string, old: Json, value: Json): HttpPreview {
  const member = (json: Json) => stringifyJson({ [name]: json }).slice(1, -1);
  return { ...effect, body: effect.body?.replace(member(old), () => member(value)) };
}
