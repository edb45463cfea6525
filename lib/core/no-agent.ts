/** Stands in an agent's place for a call that an admin tries from the console as no agent. No agent can have this name. */
export const NO_AGENT = { id: "console", name: "The console (no agent)" } as const;

/** Null for an agent that has been removed. */
export function agentName(agents: ReadonlyMap<string, { name: string }>, id: string): string | null {
  return id === NO_AGENT.id ? NO_AGENT.name : (agents.get(id)?.name ?? null);
}
