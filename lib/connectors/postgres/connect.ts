import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import type { Connection, ConnectionHost } from "../connector";
import { parseAddress } from "../sql/address";
import { connectSql } from "../sql/connect";
import type { SqlSettings } from "../sql/settings";
import { openClient } from "./client";
import { ColumnCatalogue } from "./columns";
import { describeSchema } from "./describe";
import { diagnose } from "./diagnose";
import { postgresPreviews } from "./preview";
import { PostgresSession } from "./session";
import { POSTGRES_URL } from "./settings";

export function connectPostgres(settings: SqlSettings, host: ConnectionHost): Promise<Connection> {
  const address = parseAddress(settings.url, POSTGRES_URL);
  const catalogue = new ColumnCatalogue(host.clock);
  return connectSql(settings, host, {
    product: "PostgreSQL",
    address,
    syntax: postgresSyntax,
    placeholder: (position, isOnlyTested) => `$${position}${isOnlyTested ? "::text" : ""}`,
    async open(signal) {
      const session = new PostgresSession(await openClient(address, signal), catalogue);
      await session.learnSettings();
      return session;
    },
    describe: describeSchema,
    diagnose,
    previews: postgresPreviews,
  });
}
