import { editWhitelist } from "@/lib/agents/grants";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { applyChange } from "@/lib/records/change";
import type { Work } from "./work";

/** The agent asks for a tool. If it gets one at once, it may even use it. */
const asksFor =
  (need: string, uses?: string): Work =>
  async (stage) => {
    const call = await stage.run(stage.cast.campaign, "a new campaign");
    const { status } = await call(REQUEST_TOOL, { need });
    if (status === "done" && uses) await call(uses, {});
  };

/** The tired admin has had enough of being asked. */
const isGiven =
  (pattern: string): Work =>
  ({ context, cast }) =>
    applyChange(context, cast.tired, (change) =>
      editWhitelist(change, { holder: { agentId: cast.campaign.id }, add: [pattern] }),
    );

/** How campaign-bot's whitelist runs away, by how many working days ago. */
export const runaway: Record<number, Work[]> = {
  16: [asksFor("List the best selling items", "reports__best_sellers")],
  11: [asksFor("Search the documents for a word")],
  7: [asksFor("Count the customers in each city", "reports__customers_by_city")],
  3: [
    asksFor("List the best selling items", "reports__best_sellers"),
    asksFor("Show the revenue of each month", "reports__monthly_revenue"),
  ],
  2: [asksFor("Post a message to #support"), asksFor("Show the average basket value")],
  1: [asksFor("Write a file with the campaign's text"), isGiven("reports__*")],
  0: [isGiven("docs__*"), isGiven("crm__*")],
};
