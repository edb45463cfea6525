import { CLAUDE_CODE, namesCodingTools } from "@/lib/catalog/coding/names";
import { prefixOf } from "@/lib/catalog/names";
import { type Declarations, declaredPatterns } from "./declared-patterns";
import { suggestGrant } from "./grant-spelling";
import { didYouMean, type Fault, hintFor, type Path } from "./mistakes";

export type KnownNames = Record<"sources" | "teams" | "agents", string[]>;

/** Where the file names a source, a team or an agent that is not among `known`. */
export function* unknownNames(config: Declarations, known: KnownNames): Generator<Fault> {
  for (const { path, pattern } of declaredPatterns(config)) {
    if (namesSource(pattern, known.sources)) continue;
    yield { path, cause: `${pattern} names no source${didYouMean(suggestGrant(pattern, known.sources))}` };
  }

  function* lookUp(
    noun: "source" | "team" | "agent",
    name: string | undefined,
    path: Path,
  ): Generator<Fault> {
    const names = known[`${noun}s`];
    if (noun === "source" && name === CLAUDE_CODE) return;
    if (name !== undefined && !names.includes(name))
      yield { path, cause: `names no ${noun}${hintFor(name, names)}` };
  }
  for (const { name, team } of config.agents) yield* lookUp("team", team, ["agents", name, "team"]);
  for (const [position, { agents = [], teams = [] }] of config.rules.entries()) {
    for (const [index, name] of agents.entries())
      yield* lookUp("agent", name, ["rules", position, "agents", index]);
    for (const [index, name] of teams.entries())
      yield* lookUp("team", name, ["rules", position, "teams", index]);
  }
  for (const [position, { team }] of (config.sso?.mappings ?? []).entries())
    yield* lookUp("team", team, ["sso", "mappings", position, "team"]);
  for (const [position, choice] of (config.masking?.choices ?? []).entries()) {
    for (const noun of ["source", "agent"] as const) {
      for (const [index, name] of (choice[`${noun}s`] ?? []).entries())
        if (!name.endsWith("*"))
          yield* lookUp(noun, name, ["masking", "choices", position, `${noun}s`, index]);
    }
  }
}

export function namesSource(pattern: string, sources: string[]): boolean {
  return (
    pattern === "*" ||
    namesCodingTools(pattern) ||
    sources.some((source) => pattern.startsWith(prefixOf(source)))
  );
}
