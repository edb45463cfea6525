import { type CatalogTool, shownOf } from "@/lib/catalog/load";
import { contenders } from "./clear-match";
import { ToolIndex } from "./tool-index";

export interface Found {
  /** The best first. */
  ranked: CatalogTool[];
  /** Those that could be what was meant. Exactly one is a clear match. */
  contenders: CatalogTool[];
}

/** Searches the tools that can be called. The index is built at the first search after one of them has changed. */
export class ToolFinder {
  #built: { pins: string; index: Promise<ToolIndex> } | undefined;

  async find(catalog: CatalogTool[], need: string): Promise<Found> {
    const tools = catalog.filter(({ kind, state }) => kind === "tool" && state === "active");
    const hits = (await this.#indexOf(tools)).search(need);
    const toolAt = ({ position }: { position: number }) => tools[position] as CatalogTool;
    const ranked = hits.map(toolAt);

    // A name within a sentence may be what the agent tried and does not want, so it must stand alone.
    const named = tools.find(({ exposedName }) => exposedName === need);
    if (named) return { ranked: [named, ...ranked.filter((tool) => tool !== named)], contenders: [named] };
    return { ranked, contenders: contenders(hits).map(toolAt) };
  }

  /** Searches that come while it is being built wait for the same one. */
  #indexOf(tools: CatalogTool[]): Promise<ToolIndex> {
    const pins = tools.map((tool) => `${tool.exposedName} ${shownOf(tool)?.pin}`).join("\n");
    if (this.#built?.pins !== pins) {
      const searchable = tools.map((tool) => ({
        source: tool.sourceName,
        name: tool.name,
        definition: shownOf(tool)?.defused.definition ?? {},
      }));
      this.#built = { pins, index: ToolIndex.build(searchable) };
    }
    return this.#built.index;
  }
}
