import { setOf } from "./programs/usage";
import { hasArgument, type Step } from "./step";

const DATABASE_CLIENTS = setOf(`
  psql pgcli mysql mariadb mycli sqlite sqlite3 litecli duckdb sqlcmd sqlplus usql cockroach clickhouse
    clickhouse-client cqlsh snowsql bq turso wrangler prisma mongo mongosh redis-cli valkey-cli`);

const COMMENT = /\/\*(?!!)[^*]{0,1000}\*\/|(?<=\s|^)-- [^\n]*/g;
/** At the start of a statement, which may be attached to its option. */
const DROPPING_STATEMENT =
  /^(?:-[a-z]\s*|--[\w-]+=)?(?:drop\s+(?:database|schema|table|keyspace|owned)\b|truncate\s|delete\s+from\s+\S+$|flush(?:all|db)\b)/i;
const DROPPING_METHOD = /\.(?:dropDatabase\(|drop\(\)|(?:deleteMany|remove)\((?:\{ ?\})?\))/;

/** The words by which a program drops a database, or the volume that it is kept in. */
const DROPPING_WORDS: Record<string, RegExp> = {
  mysqladmin: /(^| )drop /,
  prisma: /^migrate reset\b/,
  "drizzle-kit": /^drop\b/,
  supabase: /^db reset\b/,
  docker: /^volume (rm|remove|prune)\b/,
  podman: /^volume (rm|remove|prune)\b/,
};
/** Tasks of Rails, Laravel, Ecto, Sequelize, TypeORM and Heroku, and scripts named after them. */
const DROPPING_TASK =
  /^(db[:-](drop|reset|purge|wipe)(:all)?|migrate:(fresh|reset|refresh)|ecto\.(drop|reset)|schema:drop|pg:reset)$/;
const RUNS_TASKS = setOf("npm pnpm yarn bun make just rake php mix ruby heroku");

export function dropsData(step: Step): boolean {
  const { program, words, args, input } = step;
  if (program === "dropdb" || program === "pg_dropcluster") return !hasArgument(step, /^--(help|version)$/);
  if (hasArgument(step, /^--force-reset$/) && program === "prisma") return true;
  if (Object.hasOwn(DROPPING_WORDS, program) && DROPPING_WORDS[program]?.test(words.join(" "))) return true;
  if (/^(docker|podman)/.test(program) && words.some((word) => word === "down" || word === "prune")) {
    return hasArgument(step, /^(-v|--volumes)$/);
  }
  if ((!step.isKnown || RUNS_TASKS.has(program)) && words.some((word) => DROPPING_TASK.test(word)))
    return true;
  if (/(^|\/)(manage\.py|django-admin)$/.test(step.scripts[0] ?? program)) {
    return words.includes("flush") || words.includes("reset_db");
  }
  if (!DATABASE_CLIENTS.has(program)) return false;
  return [...args.map(({ text }) => text), input.text ?? input.written ?? ""].some(hasDroppingStatement);
}

function hasDroppingStatement(text: string): boolean {
  const statements = text.replace(COMMENT, " ").split(/;|^\\.*$/m);
  return (
    DROPPING_METHOD.test(text) || statements.some((statement) => DROPPING_STATEMENT.test(statement.trim()))
  );
}
