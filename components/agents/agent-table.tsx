import type { ReactNode } from "react";
import { ManagedBadge } from "@/components/catalog/labels";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { AgentView } from "@/lib/agents/agent-views";
import { AgentStatusBadge } from "./labels";

interface AgentTableProps {
  agents: AgentView[];
  /** For a team's members: a last column of actions, in place of the team. */
  renderAction?(agent: AgentView): ReactNode;
}

export function AgentTable({ agents, renderAction }: AgentTableProps) {
  const head = (
    <>
      <Th>Name</Th>
      <Th className="w-28">Status</Th>
      <Th from="sm" className="w-1/6">
        Owner
      </Th>
      {!renderAction && (
        <Th from="lg" className="w-1/6">
          Team
        </Th>
      )}
      <Th from="sm" className="w-18 text-right">
        Tools
      </Th>
      <Th from={renderAction && "lg"} className="w-22 text-right sm:w-28">
        Last call
      </Th>
      {renderAction && (
        <Th className="w-28">
          <span className="sr-only">Actions</span>
        </Th>
      )}
    </>
  );
  return (
    <Table label="Agents" head={head}>
      {agents.map((agent) => (
        <Tr key={agent.id}>
          <Td>
            <RowLink href={`/agents/${agent.id}`}>{agent.name}</RowLink>
            {agent.managed && (
              <span className="ml-2 max-sm:hidden">
                <ManagedBadge />
              </span>
            )}
          </Td>
          <Td>
            <AgentStatusBadge agent={agent} />
          </Td>
          <Td from="sm" className="text-muted">
            {agent.owner?.name ?? "—"}
          </Td>
          {!renderAction && (
            <Td from="lg" className="text-muted">
              {agent.team?.name ?? "—"}
            </Td>
          )}
          <Td from="sm" className="text-right tabular-nums">
            {agent.toolCount.toLocaleString("en")}
          </Td>
          <Td from={renderAction && "lg"} className="text-right text-muted">
            {agent.lastCallAt ? <RelativeTime at={agent.lastCallAt} /> : "Never"}
          </Td>
          {renderAction && <Td className="text-right">{renderAction(agent)}</Td>}
        </Tr>
      ))}
    </Table>
  );
}
