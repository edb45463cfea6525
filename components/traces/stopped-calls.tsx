import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import type { Page } from "@/lib/core/page";
import type { TraceView } from "@/lib/insights/trace-schemas";
import { TraceStatusBadge } from "./labels";

/** The calls that flow control refused or held for what one call read. */
export function StoppedCalls({
  cause,
  stopped: { items, next },
}: {
  cause: string;
  stopped: Page<TraceView>;
}) {
  if (items.length === 0) return null;
  return (
    <Section title="Stopped because of this result">
      <ul aria-label="Stopped calls" className="divide-y rounded-md border">
        {items.map(({ id, tool, status, startedAt }) => (
          <li key={id} className="flex items-center gap-2.5 px-3 py-2">
            <TraceStatusBadge status={status} />
            <Link href={`/traces/${id}`} className="link truncate font-mono text-xs">
              {tool}
            </Link>
            <span className="ml-auto shrink-0 text-muted text-xs">
              <RelativeTime at={startedAt} />
            </span>
          </li>
        ))}
      </ul>
      {next && (
        <Link href={`/traces?cause=${cause}`} className="link w-fit">
          See all of them
        </Link>
      )}
    </Section>
  );
}
