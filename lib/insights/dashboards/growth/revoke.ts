import { z } from "zod";
import { narrowGrant } from "@/lib/agents/grants";
import { isWildcard, Whitelist } from "@/lib/agents/whitelist";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Transaction } from "@/lib/db/client";
import { type Grant, Prisma } from "@/lib/db/generated/client";
import { applyChange } from "@/lib/records/change";
import { readScope, type Scope } from "../scope";
import { groupBy, sum } from "../statistics";
import { tallyRecords } from "../tally/tally";
import { grantedTools } from "./usage";

/** What revoking would do. All but `wildcards` count tools. */
export interface Revocation {
  revoked: number;
  /** Replaced by grants that name the tools which stay. */
  wildcards: number;
  keptByTeam: number;
  keptByFile: number;
}

interface AgentPlan extends Revocation {
  agentId: string;
  /** Each grant to remove, with the tools that take its place. */
  edits: { grant: Grant; keep: string[] }[];
}

export async function previewRevocation(context: Context, scope: Scope): Promise<Revocation> {
  return summarize(await plan(context, context.db, scope));
}

const confirmation = z.object({ expected: z.number().int().min(0) });

/** `expected` is the number of tools that the person was shown. It never revokes more. */
export async function revokeUnused(context: Context, actor: Actor, input: unknown): Promise<Revocation> {
  authorize(actor, "manage agents");
  const { expected } = parseInput(confirmation, input);
  const scope = await readScope(context, actor, "growth", input);
  // A tool that was called a moment ago must count as used.
  await tallyRecords(context);

  return applyChange(context, actor, async (change) => {
    const plans = await plan(context, change.db, scope);
    const revocation = summarize(plans);
    if (revocation.revoked > expected) {
      throw new GatehouseError(
        "CONFLICT",
        "More tools are unused now than were shown. Reload, and look again.",
      );
    }
    for (const { agentId, edits } of plans) {
      for (const { grant, keep } of edits) await narrowGrant(change, { agentId }, grant, keep);
    }
    return revocation;
  });
}

async function plan({ snapshots }: Context, db: Transaction, scope: Scope): Promise<AgentPlan[]> {
  const agents = await db.$queryRaw<
    { agentId: string; teamId: string | null; unused: string[] }[]
  >(Prisma.sql`
    SELECT agent_id AS "agentId", team_id AS "teamId", array_agg(tool) AS unused
    FROM ${grantedTools(scope)} JOIN agents ON agents.id = agent_id WHERE state = 'unused' GROUP BY 1, 2`);
  const grants = groupBy(await db.grant.findMany(), ({ agentId, teamId }) => agentId ?? teamId);
  // Prompts, resources and quarantined tools are among these, so narrowing a wildcard takes none of them away.
  const catalog = [...new Set(snapshots.latest.tools.map(({ exposedName }) => exposedName))];

  return agents.map(({ agentId, teamId, unused }) => {
    const own = grants.get(agentId) ?? [];
    const ofTeam = whitelistOf(grants.get(teamId) ?? []);
    const ofFile = whitelistOf(own.filter(({ managed }) => managed));
    const notOfTeam = unused.filter((tool) => !ofTeam.covers(tool));
    const revoked = new Set(notOfTeam.filter((tool) => !ofFile.covers(tool)));

    const edits = own.flatMap((grant) => {
      if (!isWildcard(grant.pattern)) return revoked.has(grant.pattern) ? [{ grant, keep: [] }] : [];
      const wildcard = whitelistOf([grant]);
      const covered = catalog.filter((tool) => wildcard.covers(tool));
      const keep = covered.filter((tool) => !revoked.has(tool));
      return keep.length < covered.length ? [{ grant, keep }] : [];
    });
    return {
      agentId,
      edits,
      revoked: revoked.size,
      wildcards: edits.filter(({ grant }) => isWildcard(grant.pattern)).length,
      keptByTeam: unused.length - notOfTeam.length,
      keptByFile: notOfTeam.length - revoked.size,
    };
  });
}

function whitelistOf(grants: Grant[]): Whitelist {
  return new Whitelist(grants.map(({ pattern }) => pattern));
}

function summarize(plans: AgentPlan[]): Revocation {
  const total = (key: keyof Revocation) => sum(plans.map((each) => each[key]));
  return {
    revoked: total("revoked"),
    wildcards: total("wildcards"),
    keptByTeam: total("keptByTeam"),
    keptByFile: total("keptByFile"),
  };
}
