import { specTypeSchemas } from "@modelcontextprotocol/client";
import { ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { Listing } from "@/lib/catalog/listing";
import { exposedNameFor } from "@/lib/catalog/names";
import { schemaGapsOf } from "@/lib/catalog/schema-gaps";
import { suggestEffect } from "@/lib/catalog/suggest/suggest";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { readJsonFiles } from "./files";
import { reportLint } from "./lint";
import { reportPlanted } from "./planted";
import { type Report, share } from "./report";
import { reportSearch } from "./tool-search";

/** The longest that a source's name may be, which leaves its tools the least room. */
const SOURCE_NAME = "s".repeat(24);

interface Outcome {
  label: string;
  name: string;
  definition: JsonObject;
  hasFitName: boolean;
  withheld: string | undefined;
  gaps: string[];
}

/** Takes each file as one source's listing, through the code that imports and names tools and suggests effects. */
export async function evaluateToolDefinitions(folder: string): Promise<Report> {
  const outcomes: Outcome[] = [];
  let offered = 0;
  for (const { name, content } of await readJsonFiles(folder)) {
    const { tools } = content as { tools: JsonObject[] };
    offered += tools.length;
    outcomes.push(...(await importSource(name.replace(/\.json$/, ""), tools)));
  }

  const reports = [
    await reportImport(outcomes, offered),
    reportSuggestions(outcomes),
    await reportLint(outcomes.filter(({ withheld }) => !withheld)),
    await reportPlanted(outcomes),
    await reportSearch(folder),
  ];
  return {
    table: Object.assign({}, ...reports.map(({ table }) => table)),
    notes: reports.flatMap(({ notes }) => notes),
    targets: reports.flatMap(({ targets }) => targets),
  };
}

async function importSource(source: string, tools: JsonObject[]): Promise<Outcome[]> {
  const listing = new Listing(
    tools.map((tool) => ({ kind: "tool", name: String(tool.name), definition: tool })),
  );
  const taken = new Set<string>();
  const outcomes: Outcome[] = [];

  for (const definition of tools) {
    const offer = listing.offers.get(`tool:${definition.name}`);
    if (!offer) continue;
    const exposedName = exposedNameFor(SOURCE_NAME, offer.name, (name) => taken.has(name));
    outcomes.push({
      label: `${source}/${offer.name}`,
      name: offer.name,
      definition,
      hasFitName: /^[\w-]{1,48}$/.test(exposedName) && !taken.has(exposedName),
      withheld: await listing.reasonToWithhold(offer),
      gaps: await schemaGapsOf(offer),
    });
    taken.add(exposedName);
  }
  return outcomes;
}

async function reportImport(outcomes: Outcome[], offered: number): Promise<Report> {
  const withheld = outcomes.filter((outcome) => outcome.withheld);
  const partial = outcomes.filter((outcome) => !outcome.withheld && outcome.gaps.length > 0);
  const needless: Outcome[] = [];
  for (const outcome of withheld) if (await someClientAccepts(outcome.definition)) needless.push(outcome);

  const reasons = [...new Set(withheld.map((outcome) => outcome.withheld))];
  return {
    table: {
      imported: share(outcomes.length - withheld.length, offered),
      "imported, with a faulty part refused": share(partial.length, offered),
      withheld: share(withheld.length, offered),
      "withheld, but a client accepts it": share(needless.length, withheld.length),
    },
    notes: [
      ...reasons.map(
        (reason) => `${withheld.filter((o) => o.withheld === reason).length} withheld. ${reason}`,
      ),
      ...partial.map(({ label, gaps }) => `${label} has a faulty part. ${gaps[0]}`),
      ...needless.map(({ label }) => `${label} is withheld, but an official client accepts it`),
    ],
    targets: [
      { target: "each definition is imported, or withheld with a reason", met: outcomes.length === offered },
      {
        target: "each tool gets a valid name of its own",
        met: outcomes.every(({ hasFitName }) => hasFitName),
      },
      { target: "none is withheld that an official client accepts", met: needless.length === 0 },
    ],
  };
}

/** What the two major versions of the official client check while they list tools. */
async function someClientAccepts(definition: JsonObject): Promise<boolean> {
  const fitsProtocol =
    ToolSchema.safeParse(definition).success ||
    !(await specTypeSchemas.Tool["~standard"].validate(definition)).issues;
  if (!fitsProtocol || !isJsonObject(definition.outputSchema)) return fitsProtocol;
  try {
    new AjvJsonSchemaValidator().getValidator(definition.outputSchema);
    return true;
  } catch {
    return false;
  }
}

function reportSuggestions(outcomes: Outcome[]): Report {
  const tools = outcomes.map(({ label, name, definition: { annotations, ...rest } }) => ({
    label,
    readOnly: isJsonObject(annotations) ? annotations.readOnlyHint : undefined,
    suggested: suggestEffect(name, rest)?.effect,
  }));
  const reads = tools.filter(({ readOnly }) => readOnly === true);
  const writes = tools.filter(({ readOnly }) => readOnly === false);
  const found = reads.filter(({ suggested }) => suggested === "read");
  const mistaken = writes.filter(({ suggested }) => suggested === "read");

  return {
    table: {
      "given a suggestion": share(tools.filter(({ suggested }) => suggested).length, tools.length),
      "annotated reads suggested as read": share(found.length, reads.length),
      "annotated writes suggested as read": share(mistaken.length, writes.length),
    },
    notes: mistaken.map(({ label }) => `${label} writes, but is suggested as a read`),
    targets: [
      { target: "no annotated writing tool is suggested as a read", met: mistaken.length === 0 },
      { target: "at least 85% of annotated reads are found", met: found.length >= 0.85 * reads.length },
    ],
  };
}
