import { type Finding, idOf } from "@/lib/catalog/lint/finding";
import { lint, withPatches } from "@/lib/catalog/lint/lint";
import { ANNOTATIONS, schemasIn } from "@/lib/catalog/overlay/keywords";
import { CONDITIONS, narrowShape } from "@/lib/catalog/overlay/narrow";
import { isRemoved } from "@/lib/catalog/overlay/overlay";
import { Shapes } from "@/lib/catalog/overlay/shapes";
import type { JsonObject } from "@/lib/json/value";

/** Taking a field out drops these. A tool's pinned schema would still enforce them, but a contract has none. */
const DROPPED_WITH_A_FIELD = ["oneOf", ...CONDITIONS.filter((keyword) => !ANNOTATIONS.includes(keyword))];

/** The findings of a tool's linter, but for those about strict modes: the proxy sends each provider a form that it takes. */
export function lintContract(schema: JsonObject): Finding[] | undefined {
  const hasConditions = [...schemasIn(schema)].some((part) =>
    DROPPED_WITH_A_FIELD.some((keyword) => keyword in part),
  );
  const asRemoval = ({ patch, drastic }: Finding["fix"]) =>
    hasConditions
      ? { patch, label: "Remove it, and the conditions around it", drastic: true }
      : { patch, label: "Remove it", drastic };

  return lint({ inputSchema: schema }, {})
    ?.filter(({ rule }) => rule !== "openai" && rule !== "anthropic")
    .map((finding) => (isRemoved(finding.fix.patch) ? { ...finding, fix: asRemoval(finding.fix) } : finding));
}

/** The schema with one finding's fix written into it or, if none is named, every fix that is not drastic. */
export function withFix(schema: JsonObject, findingId: string | undefined): JsonObject {
  const isChosen = (finding: Finding) =>
    findingId === undefined ? !finding.fix.drastic : idOf(finding) === findingId;
  const chosen = lintContract(schema)?.filter(isChosen) ?? [];
  if (chosen.length === 0) return schema;
  const shapes = new Shapes(schema);
  return shapes.standalone(narrowShape(shapes, shapes.root.schema, withPatches({}, chosen)) ?? schema);
}
