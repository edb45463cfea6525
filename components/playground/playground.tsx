"use client";

import { FlaskConical, SquarePen } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { DEFAULT_PROMPT } from "@/lib/playground/defaults";
import type { Suggestion } from "@/lib/playground/events";
import type { PlaygroundAgent } from "@/lib/playground/setup";
import { Activity } from "./activity";
import { Composer } from "./composer";
import { Conversation } from "./conversation";
import { PromptDialog } from "./prompt-dialog";
import { choiceFor, SetupBar } from "./setup-bar";
import { useChat } from "./use-chat";
import { Welcome } from "./welcome";

interface PlaygroundProps {
  agents: PlaygroundAgent[];
  first: PlaygroundAgent;
  /** The demo's provider, and the prompts that it knows. */
  script?: { provider: string; suggestions: Suggestion[] };
}

export function Playground({ agents, first, script }: PlaygroundProps) {
  const [choice, setChoice] = useState(() => choiceFor(first));
  const [system, setSystem] = useState(DEFAULT_PROMPT);
  const { turns, isRunning, send, stop, clear } = useChat();
  const agent = agents.find(({ id }) => id === choice.agentId) ?? first;
  const isScripted = script?.provider === choice.provider;
  const suggestions = isScripted ? script.suggestions : [];
  const ask = (text: string) => void send({ ...choice, system }, text);

  return (
    <div className="flex flex-col gap-4 lg:-mb-10 lg:h-[calc(100dvh-var(--banner)-3rem)] lg:min-h-144">
      <PageHeader
        title="Playground"
        description="Chat with an agent. Its calls are real, and the chat itself is stored nowhere."
        actions={
          <>
            <PromptDialog prompt={system} onChange={setSystem} />
            <Button onClick={clear} disabled={turns.length === 0}>
              <SquarePen aria-hidden />
              New chat
            </Button>
          </>
        }
      />
      {agent.leftOut > 0 && (
        <Notice tone="warning">
          {agent.name} has more tools than a model takes. The last {agent.leftOut} are not offered.
        </Notice>
      )}
      <div className="grid min-h-0 flex-1 gap-4 lg:grid-cols-[minmax(0,1fr)_minmax(0,24rem)] lg:grid-rows-[minmax(0,1fr)]">
        <section aria-label="Chat" className="flex min-w-0 flex-col rounded-lg border">
          <SetupBar
            agents={agents}
            agent={agent}
            choice={choice}
            isFixed={turns.length > 0}
            onChange={setChoice}
          />
          {turns.length > 0 ? (
            <Conversation turns={turns} agent={agent.name} />
          ) : (
            <Welcome agent={agent} suggestions={suggestions} onPick={choice.model ? ask : undefined} />
          )}
          <Composer
            agent={agent.name}
            suggestions={turns.length > 0 ? suggestions : []}
            isRunning={isRunning}
            needsModel={choice.model.trim() === ""}
            onSend={ask}
            onStop={stop}
          >
            {isScripted && (
              <Badge tone="warning">
                <FlaskConical aria-hidden />
                Scripted replies, no model
              </Badge>
            )}
          </Composer>
        </section>
        <Activity turns={turns} />
      </div>
    </div>
  );
}
