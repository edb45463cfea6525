import type { OfferKind } from "@/lib/connectors/connector";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { Source, Tool } from "@/lib/db/generated/client";
import type { ToolState } from "@/lib/db/generated/enums";
import { loadAccountIds } from "./accounts/store";
import { PinnedDefinition } from "./definition";
import type { LinkedSource } from "./link";
import { bareNameFor } from "./names";
import { attachOverlays, type Overlays } from "./overlay/load";
import type { OverlaidDefinition } from "./overlay/overlaid-definition";
import { offerKey } from "./pin";
import { markPlanted } from "./planted";
import { type Classification, classify, type SourceClassification } from "./tool-settings";

export interface CatalogTool extends Classification {
  id: string;
  kind: OfferKind;
  sourceId: string;
  sourceName: string;
  sourceKind: string;
  /** The source's own name for it. */
  name: string;
  /** `source__name`: what grants and records call it. */
  exposedName: string;
  /** What agents call it: the same, unless its source is exposed without a prefix. */
  listedName: string;
  state: ToolState;
  /** The accepted definition. Undefined until there is one. */
  pinned: PinnedDefinition | undefined;
  /** Of a different definition, which nobody has accepted. */
  offeredPin?: string | null;
  overlaid?: OverlaidDefinition;
  /** Set if agents are shown planted instructions in its definition. */
  planted?: "open" | "dismissed";
}

export type ShownDefinition = PinnedDefinition | OverlaidDefinition;

/** The definition that agents are shown, once it is defused. */
export function shownOf(tool: CatalogTool): ShownDefinition | undefined {
  return tool.overlaid ?? tool.pinned;
}

/** By kind and pin. */
export type Definitions = Map<string, PinnedDefinition>;

export type CatalogSource = SourceClassification & Pick<Source, "name" | "kind" | "prefixed">;
export type ToolRow = Pick<Tool, "id" | "sourceId" | "kind" | "name" | "exposedName" | "state" | "pin"> &
  Pick<CatalogTool, "offeredPin">;

export const definitionKey = (row: { kind: OfferKind; pin: string | null }) => `${row.kind}:${row.pin}`;

/** Every source and tool, oldest first. Only definitions that are not in `previous` are read and parsed. */
export async function loadCatalog(
  db: Transaction,
  keys: Keys,
  previous?: { definitions: Definitions; overlays: Overlays },
): Promise<{ sources: LinkedSource[]; tools: CatalogTool[]; definitions: Definitions; overlays: Overlays }> {
  const { sources, tools, definitions } = await loadTools(db, previous?.definitions);
  const overlays = await attachOverlays(keys, { sources, tools }, previous?.overlays);
  await markPlanted(db, tools);
  const accountIds = await loadAccountIds(db);
  const linked = [...sources.values()].map((source) => ({
    ...source,
    accountIds: accountIds.get(source.id),
  }));
  return { sources: linked, tools, definitions, overlays };
}

/** The same without overlays and findings: enough to tell each tool's state and effect. */
export async function loadTools(db: Transaction, known: Definitions = new Map()) {
  const sources = new Map((await db.source.findMany()).map((source) => [source.id, source]));
  const rows = await db.tool.findMany({
    select: {
      id: true,
      sourceId: true,
      kind: true,
      name: true,
      exposedName: true,
      state: true,
      pin: true,
      offeredPin: true,
    },
    orderBy: { id: "asc" },
  });
  const unread = rows.filter((row) => row.pin && !known.has(definitionKey(row)));
  const fresh = await readDefinitions(db, unread);

  const definitions: Definitions = new Map();
  for (const key of rows.map(definitionKey)) {
    const pinned = known.get(key) ?? fresh.get(key);
    if (pinned) definitions.set(key, pinned);
  }
  return { sources, tools: toCatalogTools(sources, rows, definitions), definitions };
}

/** Names and classifies tools, given their sources by id. */
export function toCatalogTools(
  sources: Map<string, CatalogSource>,
  rows: ToolRow[],
  definitions: Definitions,
): CatalogTool[] {
  const takenBareNames = new Set<string>();
  return rows.flatMap((row): CatalogTool[] => {
    const source = sources.get(row.sourceId);
    if (!source) return [];

    const { pin: _, ...identity } = row;
    const pinned = definitions.get(definitionKey(row));

    const bareName = source.prefixed ? undefined : bareNameFor(source.name, row.name, row.exposedName);
    // The tool that had a name first keeps it, and a later one keeps its prefix.
    const isFree = bareName && !takenBareNames.has(offerKey({ kind: row.kind, name: bareName }));
    const listedName = isFree ? bareName : row.exposedName;
    takenBareNames.add(offerKey({ kind: row.kind, name: listedName }));

    const classification = classify(source, pinned ?? { ...identity, definition: {} });
    return [
      {
        ...identity,
        ...classification,
        sourceName: source.name,
        sourceKind: source.kind,
        listedName,
        pinned,
      },
    ];
  });
}

async function readDefinitions(db: Transaction, tools: { id: string }[]): Promise<Definitions> {
  if (tools.length === 0) return new Map();
  const rows = await db.$queryRaw<ConstructorParameters<typeof PinnedDefinition>[0][]>`
    SELECT kind::text, name, pin, definition FROM tools WHERE id = ANY (${tools.map(({ id }) => id)})`;
  return new Map(rows.map((row) => [definitionKey(row), new PinnedDefinition(row)]));
}
