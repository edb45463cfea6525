"use client";

import { usePathname } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/section";
import { ShownOnce } from "@/components/ui/shown-once";
import type { AgentView } from "@/lib/agents/agent-views";

interface FreshToken {
  /** The agent's. */
  id: string;
  token: string;
}

const FreshTokenState = createContext<{ fresh?: FreshToken; show(fresh?: FreshToken): void }>({ show() {} });

/** Keeps a new token in memory, never in a URL or in storage, until it is dismissed or its agent's page is left. */
export function FreshTokenProvider({ children }: { children: ReactNode }) {
  const [fresh, show] = useState<FreshToken>();
  const pathname = usePathname();
  useEffect(() => show((shown) => (pathname === `/agents/${shown?.id}` ? shown : undefined)), [pathname]);
  return <FreshTokenState value={{ fresh, show }}>{children}</FreshTokenState>;
}

export function useShowToken() {
  return use(FreshTokenState).show;
}

export function useFreshToken(agent: AgentView): string | undefined {
  const { fresh } = use(FreshTokenState);
  return fresh?.id === agent.id && agent.status !== "revoked" ? fresh.token : undefined;
}

export function FreshTokenCard({ agent, offerSetup }: { agent: AgentView; offerSetup: boolean }) {
  const token = useFreshToken(agent);
  const show = useShowToken();
  if (!token) return null;

  return (
    <Card className="flex max-w-3xl flex-col gap-2.5">
      <ShownOnce label="token" secret={token} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="flex-1 basis-72 text-muted">While it is on screen, the set-up snippets include it.</p>
        <Button variant="ghost" onClick={() => show(undefined)}>
          Hide token
        </Button>
        {offerSetup && <ButtonLink href={`/agents/${agent.id}?tab=setup`}>Connect a client</ButtonLink>}
      </div>
    </Card>
  );
}
