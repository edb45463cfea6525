import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import type { UrlForm } from "../sql/address";
import { describeSql, type SqlSettings, sqlCredentials, sqlSettingsSchema } from "../sql/settings";

export const POSTGRES_URL: UrlForm = {
  schemes: ["postgres", "postgresql"],
  port: 5432,
  options: ["schema", "options", "application_name", "channel_binding"],
};

export const postgresSettingsSchema = sqlSettingsSchema("postgres", POSTGRES_URL, postgresSyntax);

export const describePostgres = (settings: SqlSettings) => describeSql(settings, POSTGRES_URL);
export const postgresCredentials = (settings: SqlSettings) => sqlCredentials(settings, POSTGRES_URL);
