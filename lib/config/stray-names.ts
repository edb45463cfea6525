import { NameIndex } from "@/lib/agents/name-index";
import type { CatalogTool } from "@/lib/catalog/load";
import { prefixOf } from "@/lib/catalog/names";
import { declaredKeys } from "@/lib/schemas/compile";
import { declaredPatterns } from "./declared-patterns";
import type { LoadedConfig } from "./load";
import { type Fault, hintFor } from "./mistakes";

/** The names in the file that match nothing, as far as `tools` tell what their sources offer. */
export function strayNames(config: LoadedConfig, tools: CatalogTool[]): (Fault & { sourceId: string })[] {
  // A tool that was quarantined in advance does not show that its source has answered.
  const listed = listedSources(tools.filter(({ state, pinned }) => state !== "missing" || pinned));
  const patterns = declaredPatterns(config);
  return [...listed].flatMap(({ id, name, offered }) =>
    [...straySettings(config, name, offered), ...strayPatterns(patterns, name, offered)].map((stray) => ({
      ...stray,
      sourceId: id,
    })),
  );
}

function listedSources(tools: CatalogTool[]) {
  const sources = new Map<string, { id: string; name: string; offered: CatalogTool[] }>();
  for (const tool of tools) {
    const source = sources.get(tool.sourceId) ?? { id: tool.sourceId, name: tool.sourceName, offered: [] };
    if (tool.state !== "missing") source.offered.push(tool);
    sources.set(source.id, source);
  }
  return sources.values();
}

function* straySettings(config: LoadedConfig, source: string, offered: CatalogTool[]): Generator<Fault> {
  const tools = new Map(offered.filter(({ kind }) => kind === "tool").map((tool) => [tool.name, tool]));
  const { tools: declared = {}, overlays } = config.sources.find(({ name }) => name === source) ?? {};

  for (const [name, settings] of Object.entries(declared)) {
    const path = ["sources", source, "tools", name];
    const tool = tools.get(name);
    for (const { place, message, widens } of (overlays?.[name] && tool?.overlaid?.faults) || []) {
      const outcome = widens ? "" : ". The tool is withheld";
      yield { path: [...path, "overlay", ...place], cause: `${message}${outcome}` };
    }
    if (!tool) {
      const hint = hintFor(name.replace(prefixOf(source), ""), tools.keys());
      yield { path, cause: `${source} offers no such tool, so this has no effect${hint}` };
    } else if (settings.arguments && tool.pinned) {
      const known = declaredKeys(tool.pinned.definition.inputSchema ?? null);
      for (const argument of Object.keys(settings.arguments)) {
        if (known.size === 0 || known.has(argument)) continue;
        const cause = `the tool has no such argument${hintFor(argument, known)}`;
        yield { path: [...path, "arguments", argument], cause };
      }
    }
  }
}

function* strayPatterns(
  patterns: ReturnType<typeof declaredPatterns>,
  source: string,
  offered: CatalogTool[],
): Generator<Fault> {
  const [prefix, index] = [prefixOf(source), new NameIndex(offered)];
  const names = new Set(offered.map(({ exposedName }) => exposedName));
  for (const { path, pattern } of patterns) {
    if (!pattern.startsWith(prefix) || index.hasAny(pattern)) continue;
    yield { path, cause: `${pattern} matches nothing that ${source} offers${hintFor(pattern, names)}` };
  }
}
