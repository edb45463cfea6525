import { Badge } from "@/components/ui/badge";
import { RowLink } from "@/components/ui/table";
import type { PresetOption } from "@/lib/catalog/presets/presets";
import { zoneLabels } from "../labels";

export function PresetGrid({ presets }: { presets: PresetOption[] }) {
  return (
    <ul aria-label="Presets" className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
      {presets.map(({ name, title, summary, zone }) => (
        <li key={name} className="relative rounded-lg border p-3.5 hover:bg-subtle">
          <div className="flex items-center justify-between gap-2">
            <RowLink href={`/catalog/new?preset=${name}`}>{title}</RowLink>
            <Badge>{zoneLabels[zone].label}</Badge>
          </div>
          <p className="mt-1 text-muted">{summary}</p>
        </li>
      ))}
    </ul>
  );
}
