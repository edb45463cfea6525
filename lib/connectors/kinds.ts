import type { Connection, ConnectionHost } from "./connector";
import { connectMcp } from "./mcp/connect";
import { describeMcp } from "./mcp/settings";
import type { SettingsSummary, SourceSettings } from "./settings";

export { type SettingsSummary, type SourceSettings, sourceSettingsSchema } from "./settings";

interface SourceKind<Settings> {
  connect(settings: Settings, host: ConnectionHost): Promise<Connection>;
  describe(settings: Settings): SettingsSummary;
}

/** A new kind is a line here, and its schema in `settings.ts`. The compiler keeps the two in step. */
const kinds: { [Settings in SourceSettings as Settings["kind"]]: SourceKind<Settings> } = {
  mcp: { connect: connectMcp, describe: describeMcp },
};

/** Rejects with a `SourceError`, within a bounded time and leaving nothing running. */
export function connect(settings: SourceSettings, host: ConnectionHost): Promise<Connection> {
  return kindOf(settings).connect(settings, host);
}

export function describeSettings(settings: SourceSettings): SettingsSummary {
  return kindOf(settings).describe(settings);
}

function kindOf(settings: SourceSettings): SourceKind<SourceSettings> {
  return kinds[settings.kind];
}
