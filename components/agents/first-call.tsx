"use client";

import { useEffect } from "react";
import type { Action } from "@/components/ui/action-result";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import type { AgentView } from "@/lib/agents/agent-views";
import { repeat, SECOND, systemClock } from "@/lib/core/clock";

interface FirstCallProps {
  agent: AgentView;
  call: { traceId: string; at: Date } | null;
  /** Like every action, it refreshes the page, which then brings `call`. */
  check: Action;
}

export function FirstCall({ agent, call, check }: FirstCallProps) {
  const { id } = agent;
  const waiting = !call && agent.token !== "none" && agent.status !== "revoked";

  // An allowed call sends the console no signal, so it is asked for until one has come.
  useEffect(() => {
    if (!waiting) return;
    const stop = repeat(systemClock, 2 * SECOND, async () => {
      // The shell already says when Gatehouse cannot be reached.
      if (document.visibilityState === "visible") await check({ id }).catch(() => {});
    });
    return () => void stop();
  }, [waiting, id, check]);

  return (
    <Section title="Check">
      {call ? (
        <Notice tone="success" title="First call received">
          The latest came <RelativeTime at={call.at} />.{" "}
          <Link href={`/traces/${call.traceId}`} className="underline underline-offset-2">
            Open its trace
          </Link>
        </Notice>
      ) : (
        <Notice title={waiting ? "Waiting for the first call…" : "No call can arrive without a token"}>
          {agent.toolCount > 0 ? (
            "Have the agent call any of its tools. This turns green by itself."
          ) : (
            <>
              It has nothing to call yet.{" "}
              <Link href="?tab=tools" className="link">
                See its tools
              </Link>
            </>
          )}
        </Notice>
      )}
    </Section>
  );
}
