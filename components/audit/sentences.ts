import { countOf } from "@/components/catalog/labels";
import type { ChangeView } from "@/lib/insights/changes";
import type { RuleChanges } from "@/lib/policy/versions";

type NameOf = (id: string) => string;
type Fields = Record<string, unknown>;

/** A change's data, with the things that it mentions already named. */
interface Facts {
  data: Fields;
  agent: string;
  team: string;
  user: string;
  tool: string | null;
  /** Whether the person changed their own account. */
  own: boolean;
  /** Such as "zone from internal to external". */
  changes: string;
}

/** Each goes on from the name of whoever did it. */
const sentences: Record<string, (facts: Facts) => string> = {
  "agent.created": ({ data }) => `created the agent ${data.name}`,
  "agent.updated": ({ agent, changes }) => `changed the agent ${agent}: ${changes}`,
  "agent.removed": ({ data }) => `removed the agent ${data.name}`,
  "agent.token_issued": ({ agent }) => `issued a token to the agent ${agent}`,
  "agent.token_removed": ({ agent }) => `removed the token of the agent ${agent}`,
  "agent.taken_over": ({ agent }) => `began to manage the agent ${agent}`,
  "agent.paused": ({ agent }) => `paused the agent ${agent}`,
  "agent.resumed": ({ agent }) => `resumed the agent ${agent}`,
  "agent.revoked": ({ agent }) => `revoked the agent ${agent}`,
  "agent.observe_started": ({ agent, data }) =>
    `put the agent ${agent} in observe mode until ${minuteOf(data.until)}`,
  "agent.observe_ended": ({ agent }) => `ended observe mode for the agent ${agent}`,
  "agent.finding_dismissed": ({ agent, tool }) =>
    `dismissed a finding in what the agent ${agent} read from ${tool}`,
  "grant.added": (facts) =>
    facts.data.cause === "requested within mayRequest"
      ? `requested ${facts.data.pattern}, and was granted it within its mayRequest`
      : `granted ${facts.data.pattern} to ${holderOf(facts)}${causeOf(facts)}`,
  "grant.removed": (facts) => `took ${facts.data.pattern} from ${holderOf(facts)}${causeOf(facts)}`,
  "grant.retimed": (facts) =>
    `made the grant ${facts.data.pattern} of ${holderOf(facts)} ${facts.data.expiresAt ? `end at ${facts.data.expiresAt}` : "permanent"}`,
  "team.created": ({ data }) => `created the team ${data.name}`,
  "team.taken_over": ({ data }) => `began to manage the team ${data.name}`,
  "team.removed": ({ data }) => `removed the team ${data.name}`,
  "source.added": ({ data }) => `added the ${data.zone} source ${data.name}`,
  "source.updated": (facts) => `changed the source ${facts.data.name}: ${withConnection(facts)}`,
  "source.taken_over": ({ data }) => `began to manage the source ${data.name}`,
  "source.removed": ({ data }) => `removed the source ${data.name}`,
  "source.account_connected": (facts) => `connected ${accountOf(facts)}`,
  "source.account_disconnected": (facts) => `disconnected ${accountOf(facts)}`,
  "source.account_lapsed": (facts) => `could no longer renew ${accountOf(facts)}`,
  "source.accounts_dropped": ({ data }) =>
    `disconnected ${countOf(Number(data.count), "account")} from the source ${data.name}, whose settings changed`,
  "user.accounts_dropped": ({ data, user }) =>
    `disconnected ${countOf(Number(data.count), "source account")} of ${user}`,
  "source.paused": ({ data }) => `paused the source ${data.name}`,
  "source.resumed": ({ data }) => `resumed the source ${data.name}`,
  "drill.scheduled": ({ data }) =>
    data.oneIn ? `set drills to one for every ${data.oneIn} requests` : "turned drills off",
  "drill.answered": ({ data, tool }) => `${data.caught ? "caught" : "missed"} a drill that imitated ${tool}`,
  "gate.paused": () => "paused every call",
  "gate.key_rotated": () => "rotated the master key",
  "gate.restored": ({ data }) => `restored a backup taken at ${minuteOf(data.takenAt)}`,
  "gate.resumed": () => "resumed calls",
  "approval.revealed": ({ agent, tool }) =>
    `revealed the personal data in a request of ${agent} to run ${tool}`,
  "standing.granted": ({ agent, tool, data }) =>
    `allowed the agent ${agent} up to ${countOf(Number(data.uses), "like call")} to ${tool} without asking`,
  "standing.revoked": ({ agent, tool }) => `revoked a standing approval of the agent ${agent} for ${tool}`,
  "source.offered": ({ agent, data }) =>
    `received ${countOf(Number(data.count), "definition")} for the source ${data.name} from the agent ${agent}`,
  "source.pinned": ({ data }) =>
    `pinned ${countOf(Object.keys(data.pins ?? {}).length, "definition")} of the source ${data.name}`,
  "tool.classified": ({ tool, changes }) => `classified ${tool}: ${changes}`,
  "tool.overlaid": ({ tool, data }) => `${data.digest ? "changed" : "removed"} the overlay of ${tool}`,
  "tool.quarantined": ({ tool, data }) => `quarantined ${tool}, which ${data.pin ? "has changed" : "is new"}`,
  "tool.withheld": ({ tool }) => `withheld ${tool}, whose definition cannot be enforced`,
  "tool.accepted": ({ tool }) => `accepted the definition of ${tool}`,
  "tool.refused": ({ tool }) => `refused the definition of ${tool}`,
  "tool.finding_dismissed": ({ tool }) => `dismissed a finding in the definition of ${tool}`,
  "tool.restored": ({ tool }) => `restored ${tool}, which matches its pin again`,
  "tool.vanished": ({ tool }) => `found that ${tool} is no longer offered`,
  "policy.saved": ({ data: { version, restoredFrom, ...changes } }) =>
    `saved version ${version} of the policy${restoredFrom ? `, restoring version ${restoredFrom}` : ""}: ${describeRuleChanges(changes)}`,
  "masking.saved": ({ data: { changed } }) =>
    `changed the masking settings${Array.isArray(changed) && changed.length > 0 ? `: ${changed.join(", ")}` : ""}`,
  "user.created": () => "became the first admin",
  "user.invited": ({ user, data }) => `invited ${user} as ${data.role}`,
  "user.renamed": ({ user }) => `changed the name of ${user}`,
  "user.role_changed": ({ user, data }) => `changed the role of ${user} from ${data.from} to ${data.to}`,
  "user.groups_changed": ({ user, data }) =>
    `changed the groups of ${user} from ${spell(data.from)} to ${spell(data.to)}`,
  "user.disabled": ({ user }) => `disabled ${user}`,
  "user.enabled": ({ user }) => `enabled ${user}`,
  "user.password_reset": ({ user }) => `reset the password of ${user}`,
  "user.password_set": ({ user, own }) => (own ? "set their password" : `set the password of ${user}`),
  "user.token_created": ({ data }) =>
    `created an API token for ${spell(data.scopes)}, good until ${minuteOf(data.expiresAt)}`,
  "user.token_revoked": ({ user, own }) => `revoked an API token of ${own ? "their own" : user}`,
  "user.joined": ({ user, data }) => `added ${user} as ${data.role}, through single sign-on`,
  "user.linked": ({ user }) => `linked ${user} to their account at the identity provider`,
  "user.unlinked": ({ user }) => `unlinked ${user} from the identity provider`,
  "user.email_changed": ({ user }) => `changed the email address of ${user}`,
  "user.team_changed": ({ user, team }) => `moved ${user} to ${team ? `the team ${team}` : "no team"}`,
  "sso.saved": ({ data }) => `changed single sign-on: ${spell(data.changed)}`,
  "sso.removed": () => "turned single sign-on off",
  "agent.connected": ({ agent }) => `connected an MCP client as the agent ${agent}`,
  "agent.disconnected": ({ agent, data }) =>
    `ended a connection of the agent ${agent}${data.cause === "ended" ? "" : ` (${data.cause})`}`,
  "session.started": () => "signed in",
  "session.ended": ({ user, own }) => (own ? "ended a session of their own" : `ended a session of ${user}`),
  "channel.added": ({ data }) => `added the ${data.kind} channel ${data.name}`,
  "channel.updated": (facts) => `changed the channel ${facts.data.name}: ${withConnection(facts)}`,
  "channel.taken_over": ({ data }) => `began to manage the channel ${data.name}`,
  "channel.removed": ({ data }) => `removed the channel ${data.name}`,
  "provider.added": ({ data }) => `added the provider ${data.name}`,
  "provider.updated": (facts) => `changed the provider ${facts.data.name}: ${withConnection(facts)}`,
  "provider.taken_over": ({ data }) => `began to manage the provider ${data.name}`,
  "provider.removed": ({ data }) => `removed the provider ${data.name}`,
  "contract.saved": ({ data }) => `saved version ${data.version} of the contract ${data.name}`,
  "contract.updated": ({ data, changes }) => `changed the contract ${data.name}: ${changes}`,
  "contract.taken_over": ({ data }) => `began to manage the contract ${data.name}`,
  "contract.removed": ({ data }) => `removed the contract ${data.name}`,
  "quotable.saved": ({ data }) =>
    `marked ${countOf(Number(data.sections), "prompt section")} and ${countOf(Number(data.contacts), "contact")} as quotable`,
  "limits.updated": ({ changes }) => `changed the limits: ${changes}`,
  "payload.erased": ({ agent, data }) =>
    `erased the payloads of ${data.scope === "agent" ? "" : `the ${data.scope} ${data.id} of `}the agent ${agent}`,
  "capture.started": ({ agent, data }) =>
    `turned on raw capture for ${data.percent}% of the calls of the agent ${agent} until ${minuteOf(data.until)}`,
  "capture.ended": ({ agent }) => `ended raw capture for the agent ${agent}`,
  "capture.opened": ({ agent, tool }) => `opened the raw capture of a call of the agent ${agent} to ${tool}`,
  "run.started": () => "started a run for an end user",
};

const MOST_RULES_NAMED = 3;

const fieldLabels: Record<string, string> = {
  modelContent: "content of model calls",
  ownerId: "owner",
  teamId: "team",
  waitSeconds: "wait in seconds",
};

export function describeChange(change: ChangeView, nameOf: NameOf): { who: string; did: string } {
  const { kind, actorId, agentId, tool, data } = change;
  const name = (id: unknown) => (typeof id === "string" ? nameOf(id) : "");
  const facts: Facts = {
    data,
    tool,
    agent: name(agentId),
    team: name(data.teamId),
    user: name(data.userId),
    own: data.userId === actorId,
    changes: listDifferences(data, nameOf),
  };
  // A kind without a sentence, as another version may write, is shown all the same.
  return { who: name(actorId ?? agentId), did: sentences[kind]?.(facts) ?? `recorded ${kind}` };
}

/** Such as "added rate-limit; removed 12 rules". */
export function describeRuleChanges(changes: Partial<RuleChanges>): string {
  const parts = (["added", "changed", "removed"] as const).flatMap((verb) => {
    const names = changes[verb] ?? [];
    if (names.length === 0) return [];
    return `${verb} ${names.length > MOST_RULES_NAMED ? countOf(names.length, "rule") : names.join(", ")}`;
  });
  return parts.join("; ") || "changed the order of the rules";
}

function accountOf({ data, user, own }: Facts): string {
  if (!data.userId) return `the account of the source ${data.name}`;
  return `${own ? "their own account" : `the account of ${user}`} at the source ${data.name}`;
}

function minuteOf(time: unknown): string {
  return `${String(time).slice(0, 16).replace("T", " ")} UTC`;
}

function withConnection({ data, changes }: Facts): string {
  return [changes, data.connectionChanged && "new connection settings"].filter(Boolean).join(", ");
}

function holderOf({ agent, team }: Facts): string {
  return agent ? `the agent ${agent}` : `the team ${team}`;
}

function causeOf({ data: { cause }, team }: Facts): string {
  if (cause === "joined team") return `, which joined the team ${team}`;
  if (cause === "left team") return `, which left the team ${team}`;
  return cause === "edited" ? "" : ` (${cause})`;
}

function listDifferences(data: Fields, nameOf: NameOf): string {
  const [before, after] = [data.before ?? {}, data.after ?? {}] as [Fields, Fields];
  const show = (field: string, value: unknown) =>
    field.endsWith("Id") && typeof value === "string" ? nameOf(value) : spell(value);

  return Object.keys({ ...before, ...after })
    .map((field) => ({ field, from: show(field, before[field]), to: show(field, after[field]) }))
    .filter(({ from, to }) => from !== to)
    .map(({ field, from, to }) => `${fieldLabels[field] ?? field} from ${from} to ${to}`)
    .join(", ");
}

function spell(value: unknown): string {
  if (Array.isArray(value)) return value.join(", ") || "none";
  if (value === undefined || value === null) return "none";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
