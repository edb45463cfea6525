import { HealthBadge } from "@/components/catalog/labels";
import { StatusBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/time";
import type { SourceHealth } from "@/lib/insights/dashboards/overview/attention";
import { Panel } from "./panel";

export function SourceHealthPanel({ sources }: { sources: SourceHealth[] }) {
  const up = sources.filter(({ health }) => health === "up").length;
  return (
    <Panel title="Source health" description={`${up} of ${sources.length} up right now.`}>
      <ul className="-mx-2 max-h-60 overflow-y-auto">
        {sources.map(({ id, name, health, paused, lastFaultAt }) => (
          <li key={id}>
            <Link
              href={`/catalog/sources/${id}`}
              className="flex h-9 items-center gap-3 rounded-md px-2 -outline-offset-2 hover:bg-subtle"
            >
              <span className="min-w-0 flex-1 truncate font-medium">{name}</span>
              {lastFaultAt && (
                <span className="text-muted text-xs">
                  Last fault <RelativeTime at={lastFaultAt} />
                </span>
              )}
              {paused && <StatusBadge tone="warning">Paused</StatusBadge>}
              <HealthBadge health={health} />
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
