import { DAY } from "@/lib/core/clock";
import { AGENT_COUNT, idOf } from "./long-history";

/** A path, which must answer an admin with 200 unless it says otherwise. */
export type Visit = string | { path: string; status?: number; signedOut?: boolean };

/** What the pages about one thing are opened on. */
export const THINGS = [
  "source",
  "tool",
  "agent",
  "team",
  "approval",
  "heldCall",
  "provider",
  "contract",
  "channel",
  "version",
  "consent",
] as const;

export type Ids = Record<(typeof THINGS)[number], string>;

const [busy, quiet, team] = [idOf("agt", 0), idOf("agt", AGENT_COUNT - 1), idOf("team", 0)];
const ago = (days: number) => new Date(Date.now() - days * DAY).toISOString();

export function historyPages(traces: number, { approval, heldCall }: Ids): Record<string, Visit> {
  const pastDay = `since=${ago(61)}&until=${ago(60)}`;
  return {
    "The front door": { path: "/", status: 307 },
    Overview: "/overview",
    "Overview, 90 days": "/overview?range=90d",
    "Overview, 90 days, one team": `/overview?range=90d&team=${team}`,
    "Overview as CSV, 90 days": "/api/console/export/overview/verdicts?range=90d",
    Growth: "/growth",
    "Growth, 90 days": "/growth?range=90d",
    "Grant events": "/growth/events?route=request",
    "Unused tools": "/growth/grants?state=unused",
    Fatigue: "/fatigue",
    "Fatigue, 90 days": "/fatigue?range=90d",
    "Rubber stamps, 90 days": "/fatigue/decisions?range=90d&kind=stamped",
    "Expired prompts": "/fatigue/prompts?status=expired",
    Traces: "/traces",
    "Traces, denied": "/traces?status=denied",
    "Traces, pending": "/traces?status=pending",
    "Traces, a busy agent": `/traces?agent=${busy}`,
    "Traces, a quiet agent's denials": `/traces?agent=${quiet}&status=denied`,
    "Traces, one tool": "/traces?tool=app__tool29",
    "Traces, by name": "/traces?q=agent-3",
    "Traces, no match": "/traces?q=nothing",
    "Traces, last 15 minutes": "/traces?range=15m",
    "Traces, stopped by flow": "/traces?flow=stopped",
    "Traces, a past day": `/traces?${pastDay}`,
    "Traces, a past day, allowed": `/traces?${pastDay}&counted=allow`,
    "Traces, a past day, a team's holds": `/traces?${pastDay}&counted=hold&team=${team}`,
    "Traces, masked, a quiet agent": `/traces?counted=masked&agent=${quiet}&since=${ago(90)}`,
    "One trace": `/traces/${idOf("call", Math.round(traces / 2))}`,
    "One trace, held": `/traces/${heldCall}`,
    "One run, a busy agent's": `/runs/${busy}`,
    "Approvals, pending": "/approvals",
    "Approvals, settled": "/approvals?status=settled",
    "One approval": `/approvals/${approval}`,
    "Like requests": `/approvals/${approval}/like`,
    "Standing approvals": "/approvals/standing",
    Findings: "/findings",
    "Audit log": "/audit",
  };
}

export function setUpPages(ids: Ids): Record<string, Visit> {
  const [source, agent] = [`/catalog/sources/${ids.source}`, `/agents/${ids.agent}`];
  return {
    Catalog: "/catalog",
    "Catalog, a search": "/catalog?q=tool1",
    "Add a source": "/catalog/new",
    "One source": source,
    "One source, its settings": `${source}?tab=details`,
    "Edit a source": `${source}/edit`,
    "Confirm a source's tools": `${source}/confirm`,
    "Grant a source": `${source}/grant`,
    "One tool": `/catalog/tools/${ids.tool}`,
    Policy: "/policy",
    "One rule": "/policy/rules/rule-5",
    "A new rule": "/policy/new",
    "Test a call": "/policy/test",
    Suggestions: "/policy/suggestions",
    "Policy versions": "/policy/versions",
    "One policy version": `/policy/versions/${ids.version}`,
    Masking: "/masking",
    "Masking types": "/masking/types",
    Agents: "/agents",
    "One agent": `/agents/${quiet}`,
    "One agent with every tool": agent,
    "Its models": `${agent}?tab=models`,
    "Its set-up": `${agent}?tab=setup`,
    "Its history": `${agent}?tab=history`,
    "Its payloads": `${agent}?tab=payloads`,
    Teams: "/teams",
    "One team": `/teams/${ids.team}`,
    "Its members": `/teams/${ids.team}?tab=members`,
    "The team's history": `/teams/${ids.team}?tab=history`,
    Playground: `/playground?agent=${ids.agent}`,
    Models: "/models",
    "One provider": `/models/providers/${ids.provider}`,
    Contracts: "/models/contracts",
    "One contract": `/models/contracts/${ids.contract}`,
    "A new contract": "/models/contracts/new",
    "System prompts": "/models/prompts",
    "Quotable text": "/models/quotable",
    Channels: "/notifications",
    "One channel": `/notifications/${ids.channel}`,
    Users: "/users",
    "One user": `/users/${idOf("usr", 0)}`,
    "Single sign-on": "/users/sso",
    "Account and tokens": "/account",
    "Sign in": { path: "/sign-in", signedOut: true },
    "Sign-in refused": { path: "/sign-in/refused", signedOut: true },
    "First admin": { path: "/setup", signedOut: true },
    "Set a password": { path: "/set-password", signedOut: true },
    "Consent to a client": `/oauth/authorize?${ids.consent}`,
    "A source's sign-in, refused": `/oauth/callback/${ids.source}`,
  };
}

/** These exist only with `--demo`. */
export const DEMO_PAGES: Record<string, Visit> = {
  "The demo's guide": "/demo",
  "Enter the demo": { path: "/demo/enter", signedOut: true },
};

export function adminLists({ tool, approval, heldCall }: Ids): Record<string, Visit> {
  const lists = ["tools", "traces", "approvals", "findings", "grant-events"].map(
    (list) => `${list}?limit=1000`,
  );
  const others = [
    "tools",
    "traces",
    "approvals?status=pending",
    "standing-approvals",
    "captures",
    "drills",
    "pauses",
    "masking",
    "suggestions",
  ];
  const things = {
    "tools/:id": tool,
    "traces/:id": heldCall,
    "traces/:id/case": heldCall,
    "approvals/:id": approval,
  };
  const visits = [
    ...[...lists, ...others].map((path) => [path, path]),
    ...Object.entries(things).map(([path, id]) => [path, path.replace(":id", id)]),
  ];
  return Object.fromEntries(visits.map(([title, path]) => [`\`${title}\``, `/api/v1/admin/${path}`]));
}
