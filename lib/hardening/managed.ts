import type { Profile } from "./profile";
import { type Choices, hardenedSettings, INSTRUCTIONS } from "./settings";

export const MANAGED_FILE = "managed-settings.json";

export const MANAGED_DIRS = { linux: "/etc/claude-code", darwin: "/Library/Application Support/ClaudeCode" };
export type Platform = keyof typeof MANAGED_DIRS;

/** What people's own settings may no longer add. */
export const LOCKS = ["hooks", "domains", "exclusions", "servers", "rules"] as const;
export type Lock = (typeof LOCKS)[number];

export interface ManagedChoices extends Choices {
  platform: Platform;
  locks: Lock[];
}

/** The hook's script lies beside the file, where only an administrator can replace it. */
export function managedSettings(profile: Profile, { platform, locks, ...choices }: ManagedChoices) {
  const { sandbox, ...rest } = hardenedSettings(profile, choices, `${MANAGED_DIRS[platform]}/hook.js`);
  const locked = (lock: Lock) => locks.includes(lock) || undefined;
  return {
    ...rest,
    sandbox: {
      ...sandbox,
      allowManagedExcludedCommandsOnly: locked("exclusions"),
      network: { ...sandbox.network, allowManagedDomainsOnly: locked("domains") },
    },
    allowManagedHooksOnly: locked("hooks"),
    allowManagedPermissionRulesOnly: locked("rules"),
    allowManagedMcpServersOnly: locked("servers"),
    allowedMcpServers: locked("servers") && [{ serverUrl: `${choices.url}/api/mcp` }],
    claudeMd: INSTRUCTIONS.join("\n"),
  };
}
