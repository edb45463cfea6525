import { Bot } from "lucide-react";
import { countOf } from "@/components/catalog/labels";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Field, Select } from "@/components/ui/field";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { Pagination } from "@/components/ui/pagination";
import { Section } from "@/components/ui/section";
import type { AgentView, Named } from "@/lib/agents/agent-views";
import type { TeamView } from "@/lib/agents/team-views";
import type { Page } from "@/lib/core/page";
import { AgentTable } from "./agent-table";

interface Editing {
  recruits: (Named & { team: { name: string } | null })[];
  update: Action;
}

interface TeamMembersProps {
  team: TeamView;
  members: Page<AgentView>;
  /** Left out for someone who may only look. */
  editing?: Editing;
}

export function TeamMembers({ team, members, editing }: TeamMembersProps) {
  const add = editing && editing.recruits.length > 0 && <AddMember team={team} {...editing} />;
  if (members.items.length === 0) {
    return (
      <EmptyState
        icon={Bot}
        title="No agents in this team"
        action={add || <ButtonLink href="/agents">Go to agents</ButtonLink>}
      >
        An agent that joins gets the team’s tools at once.
      </EmptyState>
    );
  }

  return (
    <Section
      title="Agents"
      description={
        members.items.some(({ managed }) => managed) &&
        "A managed agent’s team is set in the configuration file."
      }
      actions={add}
    >
      <AgentTable
        agents={members.items}
        renderAction={(agent) =>
          editing &&
          !agent.managed && (
            <ConfirmDialog
              trigger={
                <Button size="sm" aria-label={`Take out ${agent.name}`}>
                  Take out
                </Button>
              }
              title={`Take ${agent.name} out of ${team.name}?`}
              description="It loses the team’s tools at once, and keeps its own."
              submit="Take out"
              action={editing.update}
              values={{ id: agent.id, teamId: null }}
              success={`${agent.name} left the team`}
            />
          )
        }
      />
      <Pagination next={members.next} />
    </Section>
  );
}

function AddMember({ team, recruits, update }: { team: TeamView } & Editing) {
  return (
    <FormDialog
      trigger={<Button variant="primary">Add agent</Button>}
      title={`Add an agent to ${team.name}`}
      description={`It gets the team’s ${countOf(team.toolCount, "tool")}. An agent is in one team at a time.`}
      submit="Add to team"
      action={update}
      values={{ teamId: team.id }}
      success="Agent added"
    >
      <Field label="Agent" name="id">
        <Select>
          {recruits.map(({ id, name, team }) => (
            <option key={id} value={id}>
              {team ? `${name} (leaves ${team.name})` : name}
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}
