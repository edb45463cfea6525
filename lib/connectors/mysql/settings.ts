import { mysqlSyntax } from "@/lib/facts/sql/mysql/syntax";
import type { UrlForm } from "../sql/address";
import { describeSql, type SqlSettings, sqlCredentials, sqlSettingsSchema } from "../sql/settings";

export const MYSQL_URL: UrlForm = { schemes: ["mysql", "mariadb", "mysql2"], port: 3306, options: [] };

export const mysqlSettingsSchema = sqlSettingsSchema("mysql", MYSQL_URL, mysqlSyntax());

export const describeMysql = (settings: SqlSettings) => describeSql(settings, MYSQL_URL);
export const mysqlCredentials = (settings: SqlSettings) => sqlCredentials(settings, MYSQL_URL);
