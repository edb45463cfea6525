import { setImmediate as yieldToCalls } from "node:timers/promises";
import type { CatalogTool, ShownDefinition } from "@/lib/catalog/load";
import { withoutRoute } from "@/lib/connectors/http/route";
import { stringifyJson } from "@/lib/json/stringify";
import { withRoomForMasks } from "@/lib/masking/output-schema";
import type { Era } from "./client";
import { portableTool } from "./portable-schemas";

/** About a millisecond of work. */
const PREPARED_IN_A_ROW = 50;

/** Each pinned definition as a client of each era is shown it, written once for as long as it is in the catalog. */
export class ListedDefinitions {
  readonly #written = {
    legacy: new WeakMap<ShownDefinition, string>(),
    modern: new WeakMap<ShownDefinition, string>(),
  };

  /** Writes new definitions a few at a time, so that the first client to list thousands does not wait for that. */
  async prepare(tools: CatalogTool[]): Promise<void> {
    let prepared = 0;
    for (const { pinned, listedName } of tools) {
      for (const era of ["legacy", "modern"] as const) {
        if (!pinned || this.#written[era].has(pinned)) continue;
        this.textOf(pinned, listedName, era);
        if (++prepared % PREPARED_IN_A_ROW === 0) await yieldToCalls();
      }
    }
  }

  /** JSON in ASCII. The name is written apart, since two sources can share a definition. */
  textOf(offer: ShownDefinition, listedName: string, era: Era): string {
    let afterName = this.#written[era].get(offer);
    if (afterName === undefined) {
      const { definition } = offer.defused;
      const { name: _, ...rest } =
        offer.kind === "tool" ? withRoomForMasks(portableTool(withoutRoute(definition), era)) : definition;
      const text = toAscii(stringifyJson(rest));
      afterName = text === "{}" ? "}" : `,${text.slice(1)}`;
      this.#written[era].set(offer, afterName);
    }
    return `{"name":"${listedName}"${afterName}`;
  }
}

/** One wide character would make the whole list a two-byte string, which takes several times as long to send. */
function toAscii(json: string): string {
  const escaped = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // The result of a replacement stays as wide as its input until it is copied.
  return escaped === json ? json : Buffer.from(escaped, "latin1").toString("latin1");
}
