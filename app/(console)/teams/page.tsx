import { UsersRound } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { CreateTeamDialog } from "@/components/agents/create-team-dialog";
import { TeamTable } from "@/components/agents/team-table";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { listTeams } from "@/lib/agents/team-views";
import { may } from "@/lib/core/actor";
import { createTeamAction } from "./actions";

export const metadata = { title: "Teams" };

export default consolePage("see every agent", async ({ context, actor }) => {
  const teams = await listTeams(context, actor);
  const create = may(actor, "manage agents") && <CreateTeamDialog create={createTeamAction} />;
  return (
    <>
      <PageHeader
        title="Teams"
        description="A team’s whitelist applies to each of its agents, on top of the agent’s own."
        actions={teams.length > 0 && create}
      />
      {teams.length > 0 ? (
        <TeamTable teams={teams} />
      ) : (
        <EmptyState icon={UsersRound} title="No teams yet" action={create}>
          When several agents need the same tools, a team grants them in one place.
        </EmptyState>
      )}
    </>
  );
});
