import { packageLoader } from "@/lib/core/package-loader";
import { listAt, type Parsed } from "../tree";

type Parser = typeof import("libpg-query");

const GAVE_UP = /^(stack depth limit exceeded|memory exhausted)/;

let loading: Promise<Parser> | undefined;

async function load(): Promise<Parser> {
  const parser: Parser = packageLoader()("libpg-query");
  await parser.loadModule();
  return parser;
}

/** PostgreSQL's own parser. It takes linear time, and replaces its WebAssembly instance after an overflow. */
export async function parsePostgres(sql: string): Promise<Parsed> {
  try {
    loading ??= load();
    return { statements: listAt((await loading).parseSync(sql), "stmts") };
  } catch (error) {
    const isSyntaxError = error instanceof Error && error.name === "SqlError" && !GAVE_UP.test(error.message);
    return { failure: isSyntaxError ? "invalid" : "beyond" };
  }
}
