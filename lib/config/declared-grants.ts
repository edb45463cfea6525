import type { LoadedConfig } from "./load";
import type { Path } from "./mistakes";

/** Every grant in the file, of teams and agents alike. */
export function declaredGrants(config: LoadedConfig): { path: Path; pattern: string }[] {
  return (["teams", "agents"] as const).flatMap((section) =>
    config[section].flatMap(({ name, tools }) =>
      tools.map((pattern, index) => ({ path: [section, name, "tools", index], pattern })),
    ),
  );
}
