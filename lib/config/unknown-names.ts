import { CLAUDE_CODE, namesCodingTools } from "@/lib/catalog/coding/names";
import { prefixOf } from "@/lib/catalog/names";
import { providerOf, readContractReference } from "@/lib/models/names";
import { type Declarations, declaredPatterns } from "./declared-patterns";
import { suggestGrant } from "./grant-spelling";
import { didYouMean, type Fault, hintFor, type Path } from "./mistakes";

export type KnownNames = Record<"sources" | "teams" | "agents" | "providers", string[]> & {
  /** How many versions each has. */
  contracts: Map<string, number>;
};

/** Where the file names a source, team, agent, provider or contract that is not among `known`. */
export function* unknownNames(config: Declarations, known: KnownNames): Generator<Fault> {
  for (const { path, pattern } of declaredPatterns(config)) {
    if (namesSource(pattern, known.sources)) continue;
    yield { path, cause: `${pattern} names no source${didYouMean(suggestGrant(pattern, known.sources))}` };
  }

  function* lookUp(
    noun: "source" | "team" | "agent" | "provider",
    name: string | undefined,
    path: Path,
  ): Generator<Fault> {
    const names = known[`${noun}s`];
    if (noun === "source" && name === CLAUDE_CODE) return;
    if (name !== undefined && !names.includes(name))
      yield { path, cause: `names no ${noun}${hintFor(name, names)}` };
  }
  for (const { name, team, models = [], contract } of config.agents) {
    yield* lookUp("team", team, ["agents", name, "team"]);
    for (const pattern of models) yield* lookUp("provider", providerOf(pattern), ["agents", name, "models"]);
    const cause = contract && unknownContractCause(contract, known.contracts);
    if (cause) yield { path: ["agents", name, "contract"], cause };
  }
  for (const [position, { agents = [], teams = [], models = [] }] of config.rules.entries()) {
    for (const [index, pattern] of models.entries())
      yield* lookUp("provider", providerOf(pattern), ["rules", position, "models", index]);
    for (const [index, name] of agents.entries())
      yield* lookUp("agent", name, ["rules", position, "agents", index]);
    for (const [index, name] of teams.entries())
      yield* lookUp("team", name, ["rules", position, "teams", index]);
  }
  for (const [position, { team }] of (config.sso?.mappings ?? []).entries())
    yield* lookUp("team", team, ["sso", "mappings", position, "team"]);
  for (const [position, choice] of (config.masking?.choices ?? []).entries()) {
    for (const noun of ["source", "agent"] as const) {
      // For a model call, the provider counts as the source.
      for (const [index, name] of (choice[`${noun}s`] ?? []).entries())
        if (!name.endsWith("*") && !(noun === "source" && known.providers.includes(name)))
          yield* lookUp(noun, name, ["masking", "choices", position, `${noun}s`, index]);
    }
  }
}

function unknownContractCause(reference: string, known: KnownNames["contracts"]): string | undefined {
  const { name = "", version = 1 } = readContractReference(reference) ?? {};
  const versions = known.get(name);
  if (versions === undefined) return `names no contract${hintFor(name, known.keys())}`;
  return version > versions
    ? `names a version that ${name} does not have. Its latest is ${versions}`
    : undefined;
}

export function namesSource(pattern: string, sources: string[]): boolean {
  return (
    pattern === "*" ||
    namesCodingTools(pattern) ||
    sources.some((source) => pattern.startsWith(prefixOf(source)))
  );
}
