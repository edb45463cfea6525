"use client";

import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { Card as Approval } from "@/components/approvals/approval-card";
import { EarlierCalls } from "@/components/approvals/background";
import { Votes } from "@/components/approvals/decide/votes";
import { approvalPath } from "@/components/approvals/request";
import { countOf } from "@/components/catalog/labels";
import { REMOVED_AGENT } from "@/components/traces/labels";
import type { Action } from "@/components/ui/action-result";
import { StatusBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Card, Section } from "@/components/ui/section";
import { TimeLeft } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolRequestView } from "@/lib/gate/requests/request-view";
import { Candidates } from "./candidates";
import { GrantForm } from "./grant-form";

const STATES = {
  pending: { tone: "warning", label: "Waiting" },
  approved: { tone: "success", label: "Granted" },
  rejected: { tone: "danger", label: "Rejected" },
  expired: { tone: "neutral", label: "Expired" },
  cancelled: { tone: "neutral", label: "Cancelled" },
} as const;

interface RequestCardProps {
  approval: Approval;
  request: ToolRequestView;
  decide: Action;
}

/** The approval card of a request for a tool. */
export function RequestCard({ approval, request, decide }: RequestCardProps) {
  const { status, agent, agentId, viewer } = approval;
  const [best] = request.candidates;
  const [tool, setTool] = useState(best && !best.whyNot ? best.name : "");
  const { size, requested } = request.whitelist;
  const isPending = status === "pending";

  return (
    <>
      <PageHeader
        back={{ label: "Approvals", href: "/approvals" }}
        title={`${agent ?? REMOVED_AGENT} ${isPending ? "asks" : "asked"} for a tool`}
        description={
          agent && (
            <Link href={`/agents/${agentId}`} className="link">
              It has {countOf(size, "tool")}, {requested} of them on request
            </Link>
          )
        }
        status={<StatusBadge tone={STATES[status].tone}>{STATES[status].label}</StatusBadge>}
      />
      <div className="grid items-start gap-x-8 gap-y-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="flex min-w-0 flex-col gap-6">
          {request.need !== null && (
            <>
              <Section
                title="What it needs"
                description="In the agent’s own words, masked. Nobody has checked them."
              >
                <blockquote className="wrap-anywhere rounded-lg border bg-subtle px-3 py-2">
                  <VisibleText text={request.need} />
                </blockquote>
              </Section>
              <Candidates request={request} tool={tool} setTool={setTool} />
            </>
          )}
          <EarlierCalls card={approval} />
        </div>
        <Card role="region" aria-label="Decision" className="flex flex-col gap-3">
          <div className="flex items-center justify-between gap-2">
            <h2 className="font-semibold">{isPending ? "Decision" : "Outcome"}</h2>
            {isPending && (
              <span className="text-muted">
                <TimeLeft until={approval.expiresAt} /> left
              </span>
            )}
          </div>
          {viewer?.mayDecide && <GrantForm id={approval.id} request={request} tool={tool} decide={decide} />}
          {isPending && !viewer?.mayDecide && (
            <Notice>{viewer?.whyNot ?? "Its time is up, so it can no longer be decided."}</Notice>
          )}
          {!isPending && <Outcome approval={approval} grantedTool={request.grantedTool} />}
        </Card>
      </div>
    </>
  );
}

function Outcome({ approval, grantedTool }: { approval: Approval; grantedTool: string | null }) {
  const { status, nextId, callId } = approval;
  const { tone, label } = STATES[status];
  const granted = grantedTool ? `Granted ${grantedTool}` : "Granted a tool that it had by then";
  return (
    <>
      <Notice tone={tone} title={status === "approved" ? granted : `${label}. Nothing was granted`} />
      <Votes card={approval} isStale={false} />
      <div className="flex flex-wrap items-center justify-between gap-2 border-t pt-3">
        <Link href={`/traces/${callId}`} className="link">
          See the trace
        </Link>
        <ButtonLink href={nextId ? approvalPath(nextId) : "/approvals"} aria-keyshortcuts="n">
          {nextId ? "Next request" : "Back to the inbox"} <ArrowRight aria-hidden />
        </ButtonLink>
      </div>
    </>
  );
}
