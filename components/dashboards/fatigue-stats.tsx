import { countOf } from "@/components/catalog/labels";
import type { readFatigue } from "@/lib/insights/dashboards/fatigue/fatigue";
import { recordsBehind } from "@/lib/insights/dashboards/sheet";
import { share, sum } from "@/lib/insights/dashboards/statistics";
import { formatValue } from "./format";
import { Stat, Stats } from "./stats";

type Fatigue = Awaited<ReturnType<typeof readFatigue>>;

export function FatigueStats({ totals, backlog, sheets }: Fatigue) {
  const decisions = (kind?: string) => recordsBehind(sheets.people, { filter: { kind } });
  const prompts = (status?: string) => recordsBehind(sheets.prompts, { filter: { status } });
  return (
    <Stats>
      <Stat
        label="Prompts"
        value={formatValue(totals.prompts)}
        note={`${countOf(totals.decisions, "decision")} by ${countOf(sheets.people.rows.length, "approver")}`}
        href={prompts()}
      />
      <Stat
        label="Approval rate"
        value={formatValue(totals.approvalRate, "share")}
        note={`${formatValue(totals.approved)} approved, ${formatValue(totals.rejected)} rejected`}
        sample={totals.decisions}
        href={decisions("approved")}
      />
      <Stat
        label="Rubber stamps"
        value={formatValue(totals.stampRate, "share")}
        note={`${formatValue(totals.stamps)} of ${countOf(totals.timedApprovals, "timed approval")}`}
        sample={totals.timedApprovals}
        href={decisions("stamped")}
      />
      <Stat
        label="Longest streak"
        value={formatValue(totals.streak)}
        note="Approvals in a row by one person"
        href={decisions()}
      />
      <Stat
        label="Time looking"
        value={formatValue(totals.looked, "ms")}
        note="Median, with the card in view"
        sample={totals.timed}
        href={decisions("timed")}
      />
      <Stat
        label="Time waiting"
        value={formatValue(totals.waited, "ms")}
        note={`Median. 95th percentile: ${formatValue(totals.waitedP95, "ms")}`}
        sample={totals.decisions}
        href={decisions()}
      />
      <Stat
        label="Backlog"
        value={formatValue(backlog.waiting)}
        note={`Waiting now, ${formatValue(backlog.expiring)} about to expire`}
        href={recordsBehind(sheets.prompts, { filter: { status: "pending", since: "" } })}
      />
      <Stat
        label="Expired"
        value={formatValue(share(totals.expired, totals.prompts), "share")}
        note={`${formatValue(totals.expired)} got no answer in time`}
        sample={totals.prompts}
        href={prompts("expired")}
      />
    </Stats>
  );
}

const ways = { bulk: "in bulk", chat: "in chat", api: "through the API", card: "with none reported" };

/** Says what the figures on looking leave out. */
export function describeUntimed({ untimed, totals }: Fatigue): string | undefined {
  const parts = Object.entries(untimed).filter(([, count]) => count > 0);
  if (parts.length === 0) return undefined;
  const listed = parts
    .map(([way, count]) => `${formatValue(count)} ${ways[way as keyof typeof ways]}`)
    .join(", ");
  return `No looking time is known for ${formatValue(sum(Object.values(untimed)))} of ${countOf(totals.decisions, "decision")}: ${listed}. They count towards the approval rate and the wait, but not towards looking or rubber stamps.`;
}
