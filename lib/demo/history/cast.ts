import { createAgentWithToken } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { updateAgent } from "@/lib/agents/manage-agents";
import { createTeam } from "@/lib/agents/teams";
import { inviteUser } from "@/lib/auth/manage-users";
import { setPasswordByLink } from "@/lib/auth/set-password";
import type { Context } from "@/lib/context";
import type { Actor, Role } from "@/lib/core/actor";
import { newToken } from "@/lib/crypto/tokens";
import { applyChange } from "@/lib/records/change";
import { AGENT } from "../company";
import type { RunningDemo } from "../start";

export type Cast = Awaited<ReturnType<typeof assembleCast>>;

/** The demo's admin invites two colleagues, and sets up three more agents. */
export async function assembleCast(context: Context, { visitorId, agentToken }: RunningDemo) {
  const admin: Actor = { id: visitorId, role: "admin", via: "console" };

  async function invite(name: string, email: string, role: Role): Promise<Actor> {
    const { id, link } = await applyChange(context, admin, (change) =>
      inviteUser(change, { name, email, role }),
    );
    await setPasswordByLink(context, { token: new URL(link).hash.slice(1), password: newToken("ghl") });
    return { id, role, via: "console" };
  }

  const [careful, tired] = await Promise.all([
    invite("Mina Park", "mina.park@example.com", "approver"),
    invite("Tom Reed", "tom.reed@example.com", "admin"),
  ]);

  return applyChange(context, admin, async (change) => {
    async function team(name: string, grants: string[]): Promise<string> {
      const { id: teamId } = await createTeam(change, { name });
      await editWhitelist(change, { holder: { teamId }, add: grants });
      return teamId;
    }
    async function agent(fields: object, grants: string[]) {
      const created = await createAgentWithToken(change, fields);
      await editWhitelist(change, { holder: { agentId: created.id }, add: grants });
      return created;
    }

    const { id } = await change.db.agent.findFirstOrThrow({ where: { name: AGENT.name } });
    await updateAgent(change, { id, teamId: await team("support", ["docs__read", "docs__search"]) });
    const backOffice = await team("back-office", ["crm__query", "docs__read"]);
    const marketing = await team("marketing", ["docs__read"]);
    return {
      admin,
      careful,
      tired,
      support: { id, token: agentToken },
      billing: await agent({ name: "billing-bot", teamId: backOffice }, [
        "crm__refund_order",
        "reports__open_disputes",
      ]),
      stock: await agent({ name: "stock-bot", teamId: backOffice }, ["crm__execute", "docs__write"]),
      campaign: await agent({ name: "campaign-bot", teamId: marketing, mayRequest: ["reports__*"] }, [
        "crm__query",
        "partner-chat__post",
      ]),
    };
  });
}
