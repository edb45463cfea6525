import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { TraceView } from "@/lib/insights/trace-schemas";
import { explainCode } from "./codes";
import { formatDuration, nameOfCall, REMOVED_AGENT, TraceStatusBadge } from "./labels";
import { describeTokens } from "./model-call";

function detailOf({ model, approvalId }: TraceView): string | undefined {
  if (!model) return approvalId && "Held for approval";
  return model.tokens ? `Tokens: ${describeTokens(model)}` : "Model call";
}

export function TraceTable({ traces }: { traces: TraceView[] }) {
  const head = (
    <>
      <Th className="w-29">Status</Th>
      <Th>Tool or model</Th>
      <Th from="sm" className="w-1/5">
        Agent
      </Th>
      <Th from="lg" className="w-48">
        Detail
      </Th>
      <Th from="xl" className="w-24 text-right">
        Took
      </Th>
      <Th className="w-20 text-right sm:w-24">When</Th>
    </>
  );
  return (
    <Table label="Traces" head={head}>
      {traces.map((trace) => (
        <Tr key={trace.id} className="max-sm:h-13">
          <Td>
            <TraceStatusBadge status={trace.status} />
          </Td>
          <Td>
            <RowLink
              href={`/traces/${trace.id}`}
              className={trace.tool ? "font-mono text-xs" : "font-normal text-muted"}
            >
              {nameOfCall(trace)}
            </RowLink>
            <span className="block truncate text-muted text-xs sm:hidden">
              {trace.agent ?? REMOVED_AGENT}
            </span>
          </Td>
          <Td from="sm">{trace.agent ?? REMOVED_AGENT}</Td>
          <Td from="lg" className="text-muted text-xs" title={explainCode(trace.code)}>
            {trace.code ? <span className="font-mono">{trace.code}</span> : detailOf(trace)}
          </Td>
          <Td from="xl" className="text-right text-muted tabular-nums">
            {formatDuration(trace.micros)}
          </Td>
          <Td className="pl-0 text-right text-muted">
            <RelativeTime at={trace.updatedAt} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
