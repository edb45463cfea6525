import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { SourceDetail } from "@/lib/catalog/source-views";
import { countOf } from "../labels";
import { setupPath, sourcePath } from "../paths";

interface SourceNoticesProps {
  source: SourceDetail;
  manages: boolean;
  /** How many quarantined tools have a notice of their own. */
  inReview?: number;
}

/** What needs a person, each with the way to it. */
export function SourceNotices({ source, manages, inReview = 0 }: SourceNoticesProps) {
  const { id, health, faults, counts } = source;
  const link = (label: string, href: string) => (
    <ButtonLink size="sm" className="-my-1 text-ink" href={href}>
      {label}
    </ButtonLink>
  );
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {health === "down" && faults[0]?.code !== "ACCOUNT_NOT_CONNECTED" && (
        <Notice tone="danger" title="It cannot be reached. Gatehouse keeps trying.">
          {faults[0]?.message}
        </Notice>
      )}
      {counts.quarantined > inReview && (
        <Notice tone="warning" action={link("Review", `${sourcePath(id)}?status=quarantined`)}>
          {countOf(counts.quarantined - inReview, "new or changed tool")} cannot be called until accepted.
        </Notice>
      )}
      {counts.unconfirmed > 0 && (
        <Notice tone="accent" action={manages && link("Confirm effects", setupPath("confirm", [id]))}>
          No effect is confirmed for {countOf(counts.unconfirmed, "tool")}, so each call waits for approval.
        </Notice>
      )}
    </div>
  );
}
