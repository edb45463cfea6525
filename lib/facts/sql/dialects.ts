/** The argument kinds that hold SQL. `sql` is for a database that could be any. */
export const SQL_DIALECTS = ["sql", "postgres", "mysql"] as const;

export type SqlDialect = (typeof SQL_DIALECTS)[number];

export const isSqlDialect = (kind: string): kind is SqlDialect => SQL_DIALECTS.some((each) => each === kind);
