import type { LoadedConfig } from "./load";
import type { Path } from "./mistakes";

export type Declarations = Pick<LoadedConfig, "teams" | "agents" | "rules">;

/** Every pattern of tools in the file: the grants of teams and agents, and the scopes of rules. */
export function declaredPatterns(config: Declarations): { path: Path; pattern: string }[] {
  const grants = (["teams", "agents"] as const).flatMap((section) =>
    config[section].flatMap(({ name, tools }) =>
      tools.map((pattern, index) => ({ path: [section, name, "tools", index], pattern })),
    ),
  );
  const scopes = config.rules.flatMap(({ tools = [] }, position) =>
    tools.map((pattern, index) => ({ path: ["rules", position, "tools", index], pattern })),
  );
  return [...grants, ...scopes];
}
