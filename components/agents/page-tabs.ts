import type { Tab } from "@/components/ui/tabs";

interface Choice {
  id: string;
  label: string;
  count?: number;
}

/** Picks the tab that the URL names, or else the first. */
export function chooseTab<Option extends Choice>(
  path: string,
  wanted: string | undefined,
  options: Option[],
): { tabs: Tab[]; current: Option } {
  const current = options.find(({ id }) => id === wanted) ?? (options[0] as Option);
  const tabs = options.map(({ id, label, count }) => ({
    label,
    count,
    href: `${path}?tab=${id}`,
    current: id === current.id,
  }));
  return { tabs, current };
}
