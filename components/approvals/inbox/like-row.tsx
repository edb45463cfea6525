import { Badge, StatusBadge } from "@/components/ui/badge";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Checkbox } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { VisibleText } from "@/components/ui/visible-text";
import type { GroupOutcome } from "@/lib/approvals/decide-group";
import type { LikeRequest } from "@/lib/insights/like-requests";
import { type JsonObject, memberOf } from "@/lib/json/value";
import { ArgumentValue } from "../argument-list";
import { approvalPath, headlineOf } from "../request";

const outcomeBadges = {
  approved: <StatusBadge tone="success">Approved</StatusBadge>,
  rejected: <StatusBadge tone="danger">Rejected</StatusBadge>,
  pending: <StatusBadge tone="warning">Needs more votes</StatusBadge>,
  refused: <StatusBadge>Not decided</StatusBadge>,
};

interface LikeRowProps {
  request: LikeRequest;
  position: number;
  args: JsonObject | undefined;
  /** The arguments to show. */
  differing: string[];
  leftOut: string | undefined;
  outcome: GroupOutcome["items"][number] | undefined;
  isChosen: boolean;
  onChoose(isChosen: boolean): void;
}

export function LikeRow({
  request,
  position,
  args,
  differing,
  leftOut,
  outcome,
  isChosen,
  onChoose,
}: LikeRowProps) {
  const { id, summary, subject, origins } = request;
  const headline = headlineOf(request);
  const remark = outcome ? outcome.error?.message : leftOut;
  return (
    <li className="flex items-start gap-3 px-3 py-2.5">
      <Checkbox
        aria-label={`Include request ${position}`}
        checked={isChosen}
        disabled={leftOut !== undefined}
        onChange={({ target }) => onChoose(target.checked)}
      />
      <div className="wrap-anywhere flex min-w-0 flex-1 flex-col gap-1">
        {headline && (
          <p className="font-medium">
            <VisibleText text={headline} /> {!summary?.enforced && <Badge tone="warning">Not enforced</Badge>}
          </p>
        )}
        <DescriptionList className="gap-x-4 gap-y-0 font-mono text-xs leading-5 empty:hidden">
          {args &&
            differing.map((name) => {
              const value = memberOf(args, name);
              return (
                <Description key={name} term={<VisibleText text={name} />}>
                  {value === undefined ? (
                    <i className="font-sans text-muted">not given</i>
                  ) : (
                    <ArgumentValue value={value} />
                  )}
                </Description>
              );
            })}
        </DescriptionList>
        {subject && (
          <p className="text-muted text-xs">
            For <VisibleText text={subject} />
          </p>
        )}
        {origins.length > 0 && (
          <p className="text-muted text-xs">
            With data from {[...new Set(origins.map(({ tool }) => tool))].join(", ")}
          </p>
        )}
        {remark && <p className="text-warning text-xs">{remark}</p>}
      </div>
      {outcome && outcomeBadges[outcome.outcome]}
      <Link
        data-row-link
        href={approvalPath(id)}
        aria-label={`Open request ${position}`}
        className="link shrink-0"
      >
        Open
      </Link>
    </li>
  );
}
