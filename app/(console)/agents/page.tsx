import { Bot, SearchX } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { AgentTable } from "@/components/agents/agent-table";
import { CreateAgentDialog } from "@/components/agents/create-agent-dialog";
import { statusFilter } from "@/components/agents/labels";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { listAgentChoices, listAgents } from "@/lib/agents/agent-views";
import { may } from "@/lib/core/actor";
import { createAgentAction } from "./actions";

export const metadata = { title: "Agents" };

export default consolePage("any role", async ({ context, actor, query }) => {
  const { search, status, cursor } = query;
  const agents = await listAgents(context, actor, { search, status, cursor });
  const choices = may(actor, "manage agents") && (await listAgentChoices(context, actor));
  const create = choices && <CreateAgentDialog choices={choices} create={createAgentAction} />;
  const hasNone = agents.items.length === 0 && !search && !status && !cursor;

  return (
    <>
      <PageHeader
        title="Agents"
        description="An agent is a token with a whitelist. It can call what is granted to it, and nothing else."
        actions={!hasNone && create}
      />
      {hasNone ? (
        <EmptyState icon={Bot} title="No agents yet" action={create}>
          {create
            ? "Create one for each assistant or service, grant it tools, and connect it with its token."
            : "An admin creates agents and chooses their owners."}
        </EmptyState>
      ) : (
        <>
          <FilterBar
            search={{ name: "search", label: "Search name, owner or team" }}
            filters={[statusFilter]}
          />
          {agents.items.length > 0 ? (
            <AgentTable agents={agents.items} />
          ) : (
            <EmptyState
              icon={SearchX}
              title="No agent matches"
              action={<ButtonLink href="/agents">Show all agents</ButtonLink>}
            />
          )}
          <Pagination next={agents.next} />
        </>
      )}
    </>
  );
});
