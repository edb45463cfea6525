import { describeClient } from "./client/settings";
import { type Connection, type ConnectionHost, SourceError } from "./connector";
import { mcpCredentials } from "./credentials";
import { connectFiles } from "./files/connect";
import { describeFiles } from "./files/settings";
import { connectHttp } from "./http/connect";
import { apiCredentials, secretsOf } from "./http/credentials";
import { describeHttp } from "./http/settings";
import { connectMcp } from "./mcp/connect";
import { describeMcp } from "./mcp/settings";
import { connectMysql } from "./mysql/connect";
import { describeMysql, mysqlCredentials } from "./mysql/settings";
import { connectOpenapi } from "./openapi/connect";
import { describeOpenapi } from "./openapi/settings";
import { connectPostgres } from "./postgres/connect";
import { describePostgres, postgresCredentials } from "./postgres/settings";
import type { SettingsSummary, SourceSettings } from "./settings";

export { type SettingsSummary, type SourceSettings, sourceSettingsSchema } from "./settings";

interface SourceKind<Settings> {
  connect(settings: Settings, host: ConnectionHost): Promise<Connection>;
  describe(settings: Settings): SettingsSummary;
  /** The values in its settings that must never reach an agent. */
  credentials(settings: Settings): string[];
}

/** A new kind is a line here, and its schema in `settings.ts`. The compiler keeps the two in step. */
const kinds: { [Settings in SourceSettings as Settings["kind"]]: SourceKind<Settings> } = {
  mcp: {
    connect: connectMcp,
    describe: describeMcp,
    credentials: (settings) => [...mcpCredentials(settings), ...secretsOf(settings.auth)],
  },
  files: { connect: connectFiles, describe: describeFiles, credentials: () => [] },
  openapi: { connect: connectOpenapi, describe: describeOpenapi, credentials: apiCredentials },
  http: { connect: connectHttp, describe: describeHttp, credentials: apiCredentials },
  postgres: { connect: connectPostgres, describe: describePostgres, credentials: postgresCredentials },
  mysql: { connect: connectMysql, describe: describeMysql, credentials: mysqlCredentials },
  client: { connect: refuseToConnect, describe: describeClient, credentials: () => [] },
};

async function refuseToConnect(): Promise<never> {
  throw new SourceError("SOURCE_UNAVAILABLE", "A client source's tools are run by its callers.");
}

/** Rejects with a `SourceError`, within a bounded time and leaving nothing running. */
export function connect(settings: SourceSettings, host: ConnectionHost): Promise<Connection> {
  return kindOf(settings).connect(settings, host);
}

export function describeSettings(settings: SourceSettings): SettingsSummary {
  return kindOf(settings).describe(settings);
}

export function credentialsIn(settings: SourceSettings): string[] {
  return kindOf(settings).credentials(settings);
}

/** Whether its connections have `effectOf`. The gate does not wait for the others before it decides. */
export function effectDependsOnState(kind: string): boolean {
  return kind === "files";
}

function kindOf(settings: SourceSettings): SourceKind<SourceSettings> {
  return kinds[settings.kind];
}
