import type { ReactNode } from "react";
import { consolePage, type PageRequest } from "@/app/_console/console-page";
import { GrantHistory } from "@/components/agents/grant-history";
import { chooseTab } from "@/components/agents/page-tabs";
import { RemoveDialog } from "@/components/agents/remove-dialog";
import { TeamMembers } from "@/components/agents/team-members";
import { WhitelistEditor } from "@/components/agents/whitelist/editor";
import { ManagedBadge } from "@/components/catalog/labels";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { listAgents } from "@/lib/agents/agent-views";
import { listGrantHistory } from "@/lib/agents/grant-history";
import { getTeam, listRecruits, type TeamView } from "@/lib/agents/team-views";
import { getWhitelist } from "@/lib/agents/whitelist-views";
import { may } from "@/lib/core/actor";
import { editWhitelistAction, setGrantExpiryAction, updateAgentAction } from "../../agents/actions";
import { removeTeamAction } from "../actions";

export const metadata = { title: "Team" };

type Request = PageRequest<{ id: string }>;

export default consolePage<{ id: string }>("see every agent", async (request) => {
  const { context, actor, params, query } = request;
  const team = await getTeam(context, actor, params.id);
  const { tabs, current } = chooseTab(`/teams/${team.id}`, query.tab, [
    { id: "tools", label: "Tools", count: team.toolCount, load: toolsTab },
    { id: "members", label: "Members", count: team.agentCount, load: membersTab },
    { id: "history", label: "History", load: historyTab },
  ]);
  return (
    <>
      <PageHeader
        back={{ label: "Teams", href: "/teams" }}
        title={team.name}
        status={team.managed && <ManagedBadge />}
        description={team.managed && "The configuration file declares this team, so it is removed there."}
        actions={
          may(actor, "manage agents") &&
          !team.managed && (
            <RemoveDialog what="team" target={team} remove={removeTeamAction}>
              Its agents stay, with only their own grants. This cannot be undone.
            </RemoveDialog>
          )
        }
      />
      <Tabs label="Team" tabs={tabs} />
      {await current.load(request, team)}
    </>
  );
});

async function toolsTab({ context, actor }: Request, team: TeamView): Promise<ReactNode> {
  const holder = { teamId: team.id };
  return (
    <WhitelistEditor
      holder={holder}
      name={team.name}
      whitelist={await getWhitelist(context, actor, holder)}
      edit={may(actor, "manage agents") ? editWhitelistAction : undefined}
      setExpiry={may(actor, "manage agents") ? setGrantExpiryAction : undefined}
    />
  );
}

async function membersTab({ context, actor, query }: Request, team: TeamView): Promise<ReactNode> {
  const members = await listAgents(context, actor, { team: team.id, cursor: query.cursor });
  const editing = may(actor, "manage agents")
    ? { recruits: await listRecruits(context, actor, team.id), update: updateAgentAction }
    : undefined;
  return <TeamMembers team={team} members={members} editing={editing} />;
}

async function historyTab({ context, actor, query }: Request, team: TeamView): Promise<ReactNode> {
  const history = await listGrantHistory(context, actor, { teamId: team.id }, { cursor: query.cursor });
  return <GrantHistory history={history} />;
}
