import { join } from "node:path";

/** From the one that Claude Code lets win to the one that yields. */
export const SCOPES = ["managed", "local", "project", "user"] as const;
export type Scope = (typeof SCOPES)[number];

/** Where one person's Claude Code looks when it starts in one project. */
export interface Machine {
  home: string;
  project: string;
  managedDir: string;
  /** `CLAUDE_CONFIG_DIR`, if it is set. */
  configDir?: string;
}

export function filesOf(scope: Exclude<Scope, "managed">, { home, project, configDir }: Machine) {
  const folder = scope === "user" ? (configDir ?? join(home, ".claude")) : join(project, ".claude");
  const suffix = scope === "local" ? ".local" : "";
  return {
    settings: join(folder, `settings${suffix}.json`),
    instructions: join(scope === "user" ? folder : project, `CLAUDE${suffix}.md`),
    /** What the installer changed. It lies beside the settings, so that it moves and is shared as they are. */
    receipt: join(folder, `gatehouse${suffix}.json`),
  };
}
