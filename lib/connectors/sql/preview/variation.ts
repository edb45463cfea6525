import { type Syntax, spellingOf, tokensOf } from "@/lib/facts/sql/tokens";

const BY_CHANCE =
  / ((rand|random(_normal)?|array_(sample|shuffle)|uuid(v[47])?|gen_random_uuid|sysdate|(clock|statement)_timestamp|timeofday|connection_id|pg_backend_pid) \(|tablesample )/;

const BY_PLAN =
  / (limit|offset|fetch|over|distinct on|(any_value|group_concat|\w+agg|current_query|pg_stat_\w+) \() /;

const BY_CLOCK =
  / ((now|age|cur(date|time)|(unix|transaction)_timestamp) \(|current_(date|time|timestamp)|local(time|timestamp)|utc_\w+) /;

/** What else than the data decides the result of a query. */
export interface Variation {
  /** Each run may give something else. */
  chance: boolean;
  /** It may depend on how the server happens to run it, such as the order in which it reads the rows. */
  plan: boolean;
  clock: boolean;
}

export function variationOf(sql: string, syntax: Syntax): Variation {
  const code = [...tokensOf(sql, syntax)].filter(({ kind }) => kind !== "comment" && kind !== "string");
  const spellings = code.map((token) => spellingOf(sql, token));
  // In quotes or after a dot, a word is a name, and matters only if it is called.
  const isName = (at: number) => code[at]?.kind === "name" || spellings[at - 1] === ".";
  const words = ` ${spellings.filter((_, at) => !isName(at) || spellings[at + 1] === "(").join(" ")} `;
  return { chance: BY_CHANCE.test(words), plan: BY_PLAN.test(words), clock: BY_CLOCK.test(words) };
}
