import pg from "pg";

/** Functions that SQL can call. A name is volatile if any of its overloads is. */
const FUNCTIONS = `
  SELECT proname::text AS name, bool_or(provolatile = 'v') AS "isVolatile"
  FROM pg_proc
  WHERE pronamespace = 'pg_catalog'::regnamespace
    AND NOT 'internal'::regtype = ANY (proargtypes)
    AND prorettype NOT IN ('internal'::regtype, 'trigger'::regtype, 'event_trigger'::regtype)
  GROUP BY proname ORDER BY proname`;

/** PostgreSQL's own functions by volatility, each list as names between spaces. */
export async function readFunctionCatalog(url: string): Promise<{ notVolatile: string; volatile: string }> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    const { rows } = await client.query<{ name: string; isVolatile: boolean }>(FUNCTIONS);
    const names = (wanted: boolean) =>
      rows.flatMap(({ name, isVolatile }) => (isVolatile === wanted ? [name] : []));
    return { notVolatile: names(false).join(" "), volatile: names(true).join(" ") };
  } finally {
    await client.end();
  }
}
