import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import pg from "pg";
import { packageRoot } from "@/lib/core/package-root";
import { MIGRATIONS_TABLE } from "@/lib/db/migrate";

// Once only: the bindings keep views of the first instance's memory.
await loadEngine();

/**
 * The SQL that would bring a database in step with prisma/schema, or nothing if it is in step.
 *
 * Prisma's CLI downloads a native engine for this. Its WebAssembly build does the same work offline.
 */
export async function diffAgainstSchema(databaseUrl: string): Promise<string | undefined> {
  const files = await readSchemaFiles();
  const pool = new pg.Pool({ connectionString: databaseUrl });
  try {
    const engine = await bindings.SchemaEngine.new(
      { datamodels: files.map(({ path, content }) => [path, content]) },
      () => {},
      bindMigrationAwareSqlAdapterFactory(catalogReader(pool)),
    );
    const { exitCode, stdout } = await engine.diff({
      from: { tag: "schemaDatasource", files, configDir: "." },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: [`public.${MIGRATIONS_TABLE}`], externalEnums: [] },
    });
    return exitCode === 0 ? undefined : `${stdout?.trim()}\n`;
  } finally {
    await pool.end();
  }
}

async function readSchemaFiles() {
  const folder = join(packageRoot(), "prisma", "schema");
  const names = (await readdir(folder)).filter((name) => name.endsWith(".prisma")).sort();
  return Promise.all(
    names.map(async (path) => ({ path, content: await readFile(join(folder, path), "utf8") })),
  );
}

async function loadEngine(): Promise<void> {
  const entry = createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm");
  const code = await readFile(join(dirname(entry), "schema_engine_bg.wasm"));
  const { instance } = await WebAssembly.instantiate(code, { "./schema_engine_bg.js": bindings });
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
}

const TYPE_IDS = { char: 18, text: 25, nameArray: 1003, textArray: 1009 };

/** Prisma's adapter rejects two column types that only PostgreSQL's catalog uses. This one reads them. */
function catalogReader(pool: pg.Pool): PrismaPg {
  const factory = new PrismaPg(pool);
  const connect = factory.connect.bind(factory);
  factory.connect = async () => {
    const adapter = await connect();
    const charColumns = new WeakMap<object, number[]>();

    const driver = adapter as unknown as { performIO(query: object): Promise<pg.QueryArrayResult> };
    const performIO = driver.performIO.bind(driver);
    driver.performIO = async (query) => {
      const result = await performIO(query);
      charColumns.set(query, []);
      for (const [column, field] of result.fields.entries()) {
        if (field.dataTypeID === TYPE_IDS.nameArray) field.dataTypeID = TYPE_IDS.textArray;
        if (field.dataTypeID !== TYPE_IDS.char) continue;
        field.dataTypeID = TYPE_IDS.text;
        charColumns.get(query)?.push(column);
      }
      return result;
    };

    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (query) => {
      const result = await queryRaw(query);
      for (const column of charColumns.get(query) ?? [])
        result.columnTypes[column] = ColumnTypeEnum.Character;
      return result;
    };
    return adapter;
  };
  return factory;
}
