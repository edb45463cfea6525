import { ListTree, Pause, Play } from "lucide-react";
import { ManagedBadge } from "@/components/catalog/labels";
import { ObserveNotice, StartObserving } from "@/components/policy/observe-mode";
import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { RelativeTime } from "@/components/ui/time";
import type { AgentView } from "@/lib/agents/agent-views";
import { AgentStatusBadge } from "./labels";

interface AgentHeaderProps {
  agent: AgentView;
  setStatus?: Action;
  observe?: Action;
}

export function AgentHeader({ agent, setStatus, observe }: AgentHeaderProps) {
  return (
    <>
      <PageHeader
        back={{ label: "Agents", href: "/agents" }}
        title={agent.name}
        status={
          <>
            <AgentStatusBadge agent={agent} />
            {agent.managed && <ManagedBadge />}
          </>
        }
        description={
          <>
            {agent.owner ? `Owned by ${agent.owner.name}` : "No owner"}
            {agent.team && ` · Team ${agent.team.name}`}
            {agent.lastCallAt ? (
              <>
                {" "}
                · Last call <RelativeTime at={agent.lastCallAt} />
              </>
            ) : (
              " · No calls yet"
            )}
          </>
        }
        actions={
          <>
            <ButtonLink href={`/traces?agent=${agent.id}`}>
              <ListTree aria-hidden />
              View traces
            </ButtonLink>
            {observe && agent.status === "active" && !agent.observeUntil && (
              <StartObserving agent={agent} observe={observe} />
            )}
            {setStatus && agent.status !== "revoked" && <PauseButton agent={agent} setStatus={setStatus} />}
          </>
        }
      />
      {agent.observeUntil && (
        <ObserveNotice agentId={agent.id} who="This agent" until={agent.observeUntil} observe={observe} />
      )}
      {agent.status === "paused" && (
        <Notice tone="warning">Every call is refused until an admin resumes this agent.</Notice>
      )}
      {agent.status === "revoked" && (
        <Notice tone="warning">
          This agent’s token was revoked. A new one brings it back, with the same tools.
        </Notice>
      )}
    </>
  );
}

function PauseButton({ agent, setStatus }: { agent: AgentView; setStatus: Action }) {
  if (agent.status === "paused") {
    return (
      <ActionButton action={setStatus} values={{ id: agent.id, status: "active" }} success="Agent resumed">
        <Play aria-hidden />
        Resume
      </ActionButton>
    );
  }
  return (
    <ConfirmDialog
      trigger={
        <Button>
          <Pause aria-hidden />
          Pause
        </Button>
      }
      title={`Pause ${agent.name}?`}
      description="Its calls are refused until you resume it, and those that wait for approval are cancelled. It keeps its token."
      submit="Pause agent"
      action={setStatus}
      values={{ id: agent.id, status: "paused" }}
      success="Agent paused"
    />
  );
}
