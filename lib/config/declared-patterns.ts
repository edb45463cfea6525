import type { MaskingSettings } from "@/lib/masking/settings";
import type { LoadedConfig } from "./load";
import type { Path } from "./mistakes";

export type Declarations = Pick<LoadedConfig, "teams" | "agents" | "rules"> & {
  masking?: Partial<MaskingSettings>;
  sso?: { mappings?: { team?: string }[] };
};

/** Every pattern of tools in the file: what teams and agents have or may request, and the scopes of rules and of masking. */
export function declaredPatterns(config: Declarations): { path: Path; pattern: string }[] {
  const grants = (["teams", "agents"] as const).flatMap((section) =>
    config[section].flatMap(({ name, tools }) =>
      tools.map((pattern, index) => ({ path: [section, name, "tools", index], pattern })),
    ),
  );
  const requestable = config.agents.flatMap(({ name, mayRequest = [] }) =>
    mayRequest.map((pattern, index) => ({ path: ["agents", name, "mayRequest", index], pattern })),
  );
  const scopes = config.rules.flatMap(({ tools = [] }, position) =>
    tools.map((pattern, index) => ({ path: ["rules", position, "tools", index], pattern })),
  );
  const masking = (["choices", "restoreIn"] as const).flatMap((list) =>
    (config.masking?.[list] ?? []).flatMap(({ tools = [] }, position) =>
      tools.map((pattern, index) => ({ path: ["masking", list, position, "tools", index], pattern })),
    ),
  );
  return [...grants, ...requestable, ...scopes, ...masking];
}
