import { VerdictBadge } from "@/components/policy/labels";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { type Concern, concerns, denies } from "@/lib/flow/concerns";
import type { FlowDetails } from "@/lib/records/entry";

interface FlowRowsProps {
  flow: FlowDetails;
  observed?: string[];
  /** Where its links open. */
  target?: string;
}

/** The rows of the defaults table that a call matched, those that refuse first, each with the reads behind it. */
export function FlowRows({ flow, observed, target }: FlowRowsProps) {
  const { concerns: matched, overridden, from } = flow;
  const rows = (matched as Concern[]).toSorted((a, b) => Number(denies(b)) - Number(denies(a)));
  return (
    <ul aria-label="Flow control" className="divide-y rounded-md border">
      {rows.map((concern) => (
        <li key={concern} className="flex items-start gap-2.5 px-3 py-2">
          <span className="flex w-12 shrink-0">
            <VerdictBadge verdict={denies(concern) ? "deny" : "hold"} />
          </span>
          <div className="wrap-anywhere min-w-0">
            <p>
              {concerns[concern]} {overridden?.includes(concern) && <Badge>Overridden by a rule</Badge>}
              {observed?.includes(concern) && <Badge>Only observed</Badge>}
            </p>
            {from
              .filter((cause) => cause.concern === concern)
              .map((cause) => (
                <Cause key={cause.traceId ?? cause.tool} {...cause} target={target} />
              ))}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Cause({ traceId, tool, target }: FlowDetails["from"][number] & { target?: string }) {
  const name = <span className="font-mono text-xs">{tool}</span>;
  return (
    <p className="text-muted">
      Cause:{" "}
      {traceId ? (
        <Link href={`/traces/${traceId}`} target={target} className="link">
          the result of {name}
        </Link>
      ) : (
        <>the description of {name}</>
      )}
    </p>
  );
}
