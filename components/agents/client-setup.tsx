"use client";

import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { ButtonLink } from "@/components/ui/button";
import { Code, CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import type { AgentView } from "@/lib/agents/agent-views";
import { type Client, clients, waitFits } from "@/lib/agents/clients";
import { useFreshToken } from "./fresh-token";

const TOKEN_PLACEHOLDER = "YOUR_AGENT_TOKEN";

interface WaitProps {
  agent: AgentView;
  /** How far beyond its wait the gate may take to answer. */
  overrunSeconds: number;
  update?: Action;
}

interface ClientSetupProps extends WaitProps {
  clientId: string | undefined;
  url: string;
  sampleTool: string | undefined;
}

export function ClientSetup({ clientId, url, sampleTool = "source__tool", ...waitProps }: ClientSetupProps) {
  const client = clients.find(({ id }) => id === clientId) ?? clients[0];
  const token = useFreshToken(waitProps.agent);
  const snippets = client.snippets({ url, token: token ?? TOKEN_PLACEHOLDER, tool: sampleTool });

  return (
    <Section title="Client">
      <nav aria-label="Client" className="flex flex-wrap gap-1.5">
        {clients.map(({ id, name }) => (
          <ButtonLink
            key={id}
            href={`?tab=setup&client=${id}`}
            replace
            scroll={false}
            size="sm"
            variant={id === client.id ? "primary" : "secondary"}
            aria-current={id === client.id}
          >
            {name}
          </ButtonLink>
        ))}
      </nav>
      <p className="text-muted">
        {client.instructions}{" "}
        {!token && (
          <>
            Put the agent’s token in place of <Code>{TOKEN_PLACEHOLDER}</Code>.
          </>
        )}
      </p>
      {snippets.map(({ label, text }) => (
        <figure key={label} className="flex flex-col gap-1">
          {label.includes(".") && <figcaption className="font-mono text-muted text-xs">{label}</figcaption>}
          <CodeBlock label={label} text={text} />
        </figure>
      ))}
      <WaitAdvice client={client} {...waitProps} />
    </Section>
  );
}

function WaitAdvice({ agent, client, overrunSeconds, update }: WaitProps & { client: Client }) {
  const fits = waitFits(client, agent.waitSeconds, overrunSeconds);
  const advised = client.waitSeconds;
  const differs = advised !== agent.waitSeconds && Number.isFinite(client.timeoutSeconds);
  const setHere = differs && update && !agent.managed;

  return (
    <Notice
      tone={fits ? "neutral" : "warning"}
      title={`A wait of ${agent.waitSeconds} s ${fits ? "fits" : "is too long for"} this client`}
    >
      {client.timeoutNote}
      {!fits &&
        ` The gate may answer up to ${overrunSeconds} s after the wait, and the agent would not learn that its call is pending.`}
      {differs && agent.managed && ` The advised setting in the configuration file is wait: ${advised}s.`}
      {differs && !agent.managed && !update && ` An admin can set the advised wait of ${advised} s.`}
      {setHere && (
        <ActionButton
          size="sm"
          className="mt-2 flex text-ink"
          action={update}
          values={{ id: agent.id, waitSeconds: advised }}
          success="Wait saved"
        >
          Set wait to {advised} s
        </ActionButton>
      )}
    </Notice>
  );
}
