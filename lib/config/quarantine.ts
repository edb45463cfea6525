import { exposedNameFor } from "@/lib/catalog/names";
import { newId } from "@/lib/core/ids";
import { ToolKind } from "@/lib/db/generated/enums";
import type { Change } from "@/lib/records/change";
import type { Quarantined } from "./read-source";

/**
 * A source's first listing pins only the tools that the catalog has never heard of. These are entered
 * beforehand with no pin, so whatever the source offers under their names waits for an admin.
 */
export async function quarantineInAdvance(
  { db, now, record }: Change,
  source: { id: string; name: string },
  quarantined: Quarantined = {},
): Promise<void> {
  for (const kind of Object.values(ToolKind)) {
    for (const name of quarantined[kind] ?? []) {
      const known = await db.tool.findMany({ where: { sourceId: source.id, kind } });
      if (known.some((tool) => tool.name === name)) continue;

      const isTaken = (candidate: string) => known.some((tool) => tool.exposedName === candidate);
      const exposedName = exposedNameFor(source.name, name, isTaken);
      const id = newId("tool", now.getTime());
      await db.tool.create({
        data: { id, sourceId: source.id, kind, name, exposedName, state: "missing", changedAt: now },
      });
      record({ kind: "tool.quarantined", tool: exposedName, data: { kind } });
    }
  }
}
