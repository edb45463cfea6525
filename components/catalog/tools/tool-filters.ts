import type { Filter } from "@/components/ui/filter-bar";
import { effectLabels, kindLabels, stateLabels } from "../labels";

const toOptions = (labels: Record<string, { label: string }>) =>
  Object.entries(labels).map(([value, { label }]) => ({ value, label }));

export const toolFilters: Filter[] = [
  {
    name: "status",
    label: "Status",
    options: toOptions({ unconfirmed: { label: "Unconfirmed" }, ...stateLabels }),
  },
  { name: "effect", label: "Effect", options: toOptions(effectLabels) },
  { name: "kind", label: "Kind", options: toOptions(kindLabels) },
];

/** Turns a page's query into one for `findTools`. */
export function toolFilterOf({ q, status, effect, kind }: Record<string, string | undefined>) {
  return {
    q,
    effect,
    kind,
    ...(status === "unconfirmed" ? { status: "active", effectFrom: "default" } : { status }),
  };
}
