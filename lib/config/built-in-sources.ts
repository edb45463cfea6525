import { CLAUDE_CODE, namesCodingTools } from "@/lib/catalog/coding/names";
import { replacedBy } from "@/lib/policy/coding/rules";
import { type Declarations, declaredPatterns } from "./declared-patterns";
import type { LoadedConfig } from "./load";
import type { DeclaredSource } from "./read-source";

const CLAUDE_CODE_SOURCE: DeclaredSource = {
  name: CLAUDE_CODE,
  zone: "internal",
  content: "code",
  tools: {},
  settings: { kind: "client" },
};

/** No file declares the built-in source. To name its tools is enough. */
export function usesClaudeCode(config: Declarations): boolean {
  return (
    declaredPatterns(config).some(({ pattern }) => namesCodingTools(pattern)) ||
    config.rules.some((rule) => replacedBy(rule).length > 0)
  );
}

/** The sources that a new installation has once the file is applied. */
export function sourcesOf(config: LoadedConfig): DeclaredSource[] {
  return usesClaudeCode(config) ? [...config.sources, CLAUDE_CODE_SOURCE] : config.sources;
}
