import { decideApproval } from "@/lib/approvals/decide";
import { newId } from "@/lib/core/ids";
import type { TestGate } from "./gate";
import { startShop } from "./policy";
import { getCall } from "./scene";

/** A user as the console would present them. */
export async function addPerson(
  { context }: TestGate,
  name: string,
  role = "approver",
  groups: string[] = [],
) {
  const id = newId("usr", Date.now());
  const email = `${name}@example.com`;
  await context.db.user.create({ data: { id, name, email, role, groups, createdAt: new Date() } });
  return { id, role, via: "console" };
}

/** A rule that holds `app__put` above an amount of 500. */
export const largeAmounts = (approvers?: object, name = "large") => ({
  name,
  tools: ["app__put"],
  when: "args.amount > 500",
  verdict: "hold",
  approvers,
});

/** A shop with these rules, and short ways to decide its requests and follow its calls. */
export async function startDesk(...rules: object[]) {
  const shop = await startShop(...rules);
  const { gate, token } = shop;
  const { context } = gate;
  return {
    ...shop,
    context,
    person: (name: string, role?: string, groups?: string[]) => addPerson(gate, name, role, groups),
    approve: (actor, { approvalId }, fields = {}) =>
      decideApproval(context, actor, approvalId, { decision: "approve", ...fields }),
    view: async ({ approvalId }) => (await gate.admin(`approvals/${approvalId}`)).body,
    outcome: ({ id }) => getCall(gate, token, id, 15),
    /** The arguments of each call that reached the source. */
    ran: () => shop.upstream.calls.map((call) => call.arguments),
  };
}
