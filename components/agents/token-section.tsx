"use client";

import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Section } from "@/components/ui/section";
import type { AgentView } from "@/lib/agents/agent-views";
import { useShowToken } from "./fresh-token";

interface TokenSectionProps {
  agent: AgentView;
  issue?: Action<{ token: string }>;
  setStatus?: Action;
}

export function TokenSection({ agent, issue, setStatus }: TokenSectionProps) {
  const showToken = useShowToken();
  const { id, name } = agent;
  if (agent.token === "personal") {
    const description =
      "A personal agent has none. Its owner connects MCP clients under Your account, and signs in.";
    return <Section title="Token" description={description} />;
  }
  const works = agent.token !== "none" && agent.status !== "revoked";
  const verb = works ? "Rotate token" : "Issue token";

  const actions = (
    <>
      {issue && agent.token !== "file" && (
        <ConfirmDialog
          trigger={<Button variant={works ? "secondary" : "primary"}>{verb}</Button>}
          title={works ? `Rotate the token of ${name}?` : `Issue a token for ${name}?`}
          description={
            works
              ? "The present token and its run tokens stop working at once. The new one is shown once."
              : "Whoever holds it can call this agent’s tools. It is shown once."
          }
          submit={verb}
          danger={works}
          action={issue}
          values={{ id }}
          onSuccess={({ token }) => {
            showToken({ id, token });
            window.scrollTo(0, 0);
          }}
        />
      )}
      {setStatus && works && (
        <ConfirmDialog
          trigger={<Button>Revoke token</Button>}
          title={`Revoke the token of ${name}?`}
          description="It never works again, and calls that wait for approval are cancelled. The agent keeps its tools and traces."
          submit="Revoke token"
          action={setStatus}
          values={{ id, status: "revoked" }}
          success="Token revoked"
          onSuccess={() => showToken(undefined)}
        />
      )}
    </>
  );
  return <Section title="Token" description={describeToken(agent)} actions={actions} />;
}

function describeToken({ token, status }: AgentView): string {
  if (token === "file") {
    return status === "revoked"
      ? "Revoked. To bring the agent back, give it a new token in the configuration file."
      : "The configuration file sets it, so it is rotated there.";
  }
  if (status === "revoked") return "Revoked. An admin can issue a new one.";
  return token === "none"
    ? "This agent has no token yet, so nothing can act as it."
    : "Gatehouse keeps only a digest. If the token is lost, rotate it.";
}
