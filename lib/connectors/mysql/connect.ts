import { mysqlSyntax } from "@/lib/facts/sql/mysql/syntax";
import type { Connection, ConnectionHost } from "../connector";
import { parseAddress } from "../sql/address";
import { boundsOf, connectSql } from "../sql/connect";
import type { SqlSettings } from "../sql/settings";
import { describeSchema } from "./describe";
import { diagnose } from "./diagnose";
import { mysqlPreviews } from "./preview";
import { openSession } from "./session";
import { MYSQL_URL } from "./settings";

export function connectMysql(settings: SqlSettings, host: ConnectionHost): Promise<Connection> {
  const address = parseAddress(settings.url, MYSQL_URL);
  return connectSql(settings, host, {
    product: "MySQL",
    address,
    syntax: mysqlSyntax(),
    placeholder: () => "?",
    open: (signal) => openSession(address, () => boundsOf(settings, host), signal),
    describe: (lookup, filter) => describeSchema(lookup, filter, address.database),
    diagnose,
    previews: mysqlPreviews,
  });
}
