import type { GrantCause, GrantRecord } from "@/lib/agents/grants";
import type { AgentWhitelist } from "@/lib/agents/load-whitelists";
import { isWildcard, Whitelist } from "@/lib/agents/whitelist";
import type { Actor } from "@/lib/core/actor";
import type { Effect, GrantRoute } from "@/lib/db/generated/enums";
import type { Entry } from "@/lib/records/entry";

export interface Explanation {
  route: GrantRoute;
  cause: string;
  /** The grant that covers the tool, or did. */
  pattern: string | null;
  approvalId: string | null;
}

type Agent = Pick<AgentWhitelist, "id" | "name" | "teamId" | "whitelist">;

const ROUTE_OF_CAUSE: Partial<Record<GrantCause, GrantRoute>> = {
  "requested within mayRequest": "request",
  "request approved": "request",
  expired: "expiry",
  "source removed": "removal",
  "agent removed": "removal",
};

const ROUTE_OF_EDIT = {
  console: "console",
  api: "api",
  file: "file",
  cli: "api",
  system: "console",
} as const;

const ALTERS_STATE = /^tool\.(accepted|restored|quarantined|withheld|vanished)$/;

/** The grants that one change gave to one holder, or took from it. */
class Edits {
  readonly #byPattern: Map<string, GrantRecord>;
  readonly #whitelist: Whitelist;

  constructor(records: GrantRecord[]) {
    this.#byPattern = new Map(records.map((record) => [record.pattern, record]));
    this.#whitelist = new Whitelist(this.#byPattern.keys());
  }

  covering(tool: string): GrantRecord | undefined {
    return this.#byPattern.get(this.#whitelist.grantFor(tool) ?? "");
  }
}

/** Tells from the records of a change why an agent gained or lost a tool in it. */
export class Attribution {
  readonly #entries: Entry[];
  readonly #actor: Actor;
  readonly #edits = new Map<string, Edits>();
  readonly #toolCauses = new Map<string, string>();
  /** For a tool that no record names. */
  readonly #sourceCause: string | undefined;
  readonly #removed: Map<string, Agent>;

  constructor(entries: Entry[], actor: Actor) {
    this.#entries = entries;
    this.#actor = actor;
    for (const { kind, tool, data } of entries) {
      if (tool && ALTERS_STATE.test(kind) && Object(data).kind === "tool") {
        this.#toolCauses.set(tool, kind.replace(".", " "));
      }
    }
    this.#sourceCause = entries.some(({ kind }) => kind === "source.pinned") ? "source pinned" : undefined;
    this.#removed = new Map(
      entries
        .filter(({ kind }) => kind === "agent.removed")
        .map(({ agentId, data }) => {
          const { name, teamId = null } = Object(data);
          return [String(agentId), { id: String(agentId), name, teamId, whitelist: new Whitelist([]) }];
        }),
    );
  }

  removedAgents(): Iterable<Agent> {
    return this.#removed.values();
  }

  explain(agent: Agent, tool: string, move: { was?: Effect; is?: Effect; isCallable: boolean }): Explanation {
    const { was, is, isCallable } = move;
    const standing = { pattern: agent.whitelist.grantFor(tool) ?? null, approvalId: null };
    if (was && is) return { ...standing, route: "reclassified", cause: "effect changed" };

    const edit = this.#findEdit(is ? "grant.added" : "grant.removed", agent, tool);
    if (this.#removed.has(agent.id)) {
      return { pattern: edit?.pattern ?? null, approvalId: null, route: "removal", cause: "agent removed" };
    }
    const toolCause = this.#toolCauses.get(tool);
    if (!is && !isCallable && !toolCause) {
      const pattern = standing.pattern ?? edit?.pattern ?? null;
      return { pattern, approvalId: null, route: "removal", cause: "source removed" };
    }
    if (edit && (is || isCallable)) return this.#explainEdit(edit);

    const cause = toolCause ?? this.#sourceCause;
    if (!cause) return { ...standing, route: "existing", cause: "found at start" };
    return { ...standing, route: isWildcard(standing.pattern ?? "") ? "wildcard" : "catalog", cause };
  }

  #explainEdit({ pattern, teamId, cause, approvalId }: GrantRecord): Explanation {
    const route = ROUTE_OF_CAUSE[cause] ?? (teamId ? "team" : ROUTE_OF_EDIT[this.#actor.via]);
    return { route, cause, pattern, approvalId: approvalId ?? null };
  }

  /** An agent that left its team in the same change may have lost a tool to an edit of that team. */
  #findEdit(kind: string, agent: Agent, tool: string): GrantRecord | undefined {
    return (
      this.#editsOf(kind, agent.id).covering(tool) ??
      (agent.teamId ? this.#editsOf(kind, agent.teamId).covering(tool) : undefined) ??
      (kind === "grant.removed" ? this.#editsOf(kind, undefined).covering(tool) : undefined)
    );
  }

  /** With no holder, those of every team. */
  #editsOf(kind: string, holderId: string | undefined): Edits {
    const key = `${kind} ${holderId}`;
    let edits = this.#edits.get(key);
    if (!edits) {
      const matching = this.#entries.filter(({ kind: each, agentId, data }) => {
        return each === kind && (holderId ? (agentId ?? Object(data).teamId) === holderId : !agentId);
      });
      edits = new Edits(matching.map(({ data }) => data as GrantRecord));
      this.#edits.set(key, edits);
    }
    return edits;
  }
}
