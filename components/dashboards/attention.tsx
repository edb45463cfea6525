import {
  BellRing,
  ChevronRight,
  CircleCheck,
  CircleHelp,
  Inbox,
  type LucideIcon,
  PackageSearch,
  ShieldAlert,
  Unplug,
} from "lucide-react";
import type { ReactNode } from "react";
import { countOf } from "@/components/catalog/labels";
import { type Tone, toneClasses } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/time";
import type { AlertView } from "@/lib/insights/dashboards/alerts/list";
import type { Attention, SourceHealth } from "@/lib/insights/dashboards/overview/attention";
import { addressOf } from "@/lib/insights/dashboards/sheet";

interface Item {
  icon: LucideIcon;
  tone: Tone;
  title: string;
  detail: ReactNode;
  href: string;
}

interface NeedsAttentionProps {
  attention: Attention;
  sources: SourceHealth[];
  chosen: { agent?: string; team?: string };
}

export function NeedsAttention({ attention, sources, chosen: { agent, team } }: NeedsAttentionProps) {
  const { alerts, backlog, findings, unknown, quarantined } = attention;
  const down = sources.filter(({ health }) => health === "down");
  const candidates: (Item | false)[] = [
    ...alerts.map(alertItem),
    down.length > 0 && {
      icon: Unplug,
      tone: "danger",
      title: `${countOf(down.length, "source")} down`,
      detail: down.map(({ name }) => name).join(", "),
      href: down.length === 1 ? `/catalog/sources/${down[0]?.id}` : "/catalog",
    },
    backlog.oldestAt !== null && {
      icon: Inbox,
      tone: "accent",
      title: `${countOf(backlog.waiting, "request")} waiting for a person`,
      detail: (
        <>
          The oldest was opened <RelativeTime at={backlog.oldestAt} />.
          {backlog.expiring > 0 && ` ${backlog.expiring} will expire within 10 minutes.`}
        </>
      ),
      href: agent || team ? addressOf("/fatigue/prompts", { status: "pending", agent, team }) : "/approvals",
    },
    findings > 0 && {
      icon: ShieldAlert,
      tone: "warning",
      title: `${countOf(findings, "result")} with planted instructions`,
      detail: "Nobody has dismissed what was found.",
      href: "/findings",
    },
    unknown > 0 && {
      icon: CircleHelp,
      tone: "warning",
      title: `${countOf(unknown, "call")} with an unknown outcome`,
      detail: "Check at the source whether it took effect.",
      href: addressOf("/traces", { status: "unknown", agent, team }),
    },
    quarantined > 0 && {
      icon: PackageSearch,
      tone: "warning",
      title: `${countOf(quarantined, "tool")} in quarantine`,
      detail: "New or changed, and closed to agents until an admin accepts it.",
      href: "/catalog?status=quarantined",
    },
  ];
  const items = candidates.filter((item) => item !== false);
  if (items.length > 0) return <Items label="Needs attention" items={items} />;
  return (
    <p className="flex items-center gap-2.5 rounded-lg border px-4 py-3 font-medium">
      <CircleCheck aria-hidden className="size-4 text-success" />
      Nothing needs attention right now.
    </p>
  );
}

export function Alerts({ alerts }: { alerts: AlertView[] }) {
  return alerts.length > 0 && <Items label="Alerts" items={alerts.map(alertItem)} />;
}

function alertItem({ title, sentence, startedAt, path }: AlertView): Item {
  const detail = (
    <>
      {sentence} Raised <RelativeTime at={startedAt} />.
    </>
  );
  return { icon: BellRing, tone: "danger", title, detail, href: path };
}

function Items({ label, items }: { label: string; items: Item[] }) {
  return (
    <ul aria-label={label} className="divide-y overflow-hidden rounded-lg border">
      {items.map(({ icon: Icon, tone, title, detail, href }) => (
        <li key={href}>
          <Link href={href} className="flex items-center gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-subtle">
            <span className={cn("rounded-md p-1.5", toneClasses[tone])}>
              <Icon aria-hidden className="size-4" />
            </span>
            <span className="wrap-anywhere flex min-w-0 flex-1 flex-wrap gap-x-3">
              <span className="font-medium">{title}</span>
              <span className="text-muted">{detail}</span>
            </span>
            <ChevronRight aria-hidden className="size-4 shrink-0 text-muted" />
          </Link>
        </li>
      ))}
    </ul>
  );
}
