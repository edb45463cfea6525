"use client";

import { useMemo, useState } from "react";
import { countOf } from "@/components/catalog/labels";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Card, Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import type { GroupOutcome } from "@/lib/approvals/decide-group";
import type { LikeRequest } from "@/lib/insights/like-requests";
import { parseStored } from "@/lib/json/stored";
import type { JsonObject } from "@/lib/json/value";
import { ArgumentList } from "../argument-list";
import { differingNames } from "../argument-text";
import { type Decision, DecisionButtons, ReasonField } from "../decide/decision-controls";
import { useAttention } from "../decide/use-attention";
import { LikeRow } from "./like-row";

interface LikeGroupProps {
  requests: LikeRequest[];
  decide: Action<GroupOutcome>;
}

/** Decides only what the person has seen: a request that arrives or changes is left out until they ask for it. */
export function LikeGroup({ requests: live, decide }: LikeGroupProps) {
  const [seen, setSeen] = useState(live);
  const [unticked, setUnticked] = useState<string[]>([]);
  const [reason, setReason] = useState("");
  const [outcomes, setOutcomes] = useState<GroupOutcome["items"]>([]);
  const attention = useAttention();
  const { run, pending } = useAction(decide, {
    onSuccess({ items }) {
      setOutcomes([...items, ...outcomes]);
      setReason("");
    },
  });

  const { args, differing, shared } = useMemo(() => compare(seen), [seen]);
  const open = seen.filter((request) => !whyLeftOut(request, live));
  const chosen = open.filter(({ id }) => !unticked.includes(id));
  const unseen = live.filter((request) => !seen.some((each) => isSameRevision(each, request)));

  function send(decision: Decision) {
    run({ decision, reason, ...attention(), requests: chosen.map(({ id, revision }) => ({ id, revision })) });
  }

  const all = (
    <Checkbox
      label="All"
      disabled={open.length === 0}
      checked={open.length > 0 && chosen.length === open.length}
      onChange={({ target }) => setUnticked(target.checked ? [] : open.map(({ id }) => id))}
    />
  );
  return (
    <div className="grid items-start gap-x-8 gap-y-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
      <div className="flex min-w-0 flex-col gap-6">
        {Object.keys(shared).length > 0 && (
          <Section title="The same in all">
            <ArgumentList args={shared} />
          </Section>
        )}
        {seen.length > 0 ? (
          <Section title="How they differ" actions={all}>
            <ul aria-label="Like requests" className="divide-y rounded-lg border">
              {seen.map((request, position) => (
                <LikeRow
                  key={request.id}
                  request={request}
                  position={position + 1}
                  args={args.get(request.id)}
                  differing={differing}
                  leftOut={whyLeftOut(request, live)}
                  outcome={outcomes.find(({ id }) => id === request.id)}
                  isChosen={chosen.includes(request)}
                  onChoose={(isChosen) =>
                    setUnticked(
                      isChosen ? unticked.filter((id) => id !== request.id) : [...unticked, request.id],
                    )
                  }
                />
              ))}
            </ul>
          </Section>
        ) : (
          <Notice>No such request is waiting.</Notice>
        )}
      </div>
      <Card
        role="region"
        aria-label="Decision"
        className="flex flex-col gap-3 lg:sticky lg:top-[calc(var(--banner)+1.5rem)]"
      >
        <h2 className="font-semibold">{open.length > 0 ? "One decision" : "Nothing to decide here"}</h2>
        {open.length > 0 && (
          <>
            <ReasonField value={reason} onChange={setReason} />
            <DecisionButtons
              key={seen.map(({ id, revision }) => `${id} ${revision}`).join()}
              count={chosen.length}
              mayApprove={chosen.length > 0}
              mayReject={chosen.length > 0}
              pending={pending}
              onDecide={send}
            />
          </>
        )}
        {unseen.length > 0 && (
          <Notice tone="accent" title={`Left out: ${countOf(unseen.length, "new or changed request")}`}>
            <Button
              size="sm"
              className="mt-1.5 mb-1 text-ink"
              onClick={() => {
                setSeen(live);
                setOutcomes([]);
              }}
            >
              Show the latest
            </Button>
          </Notice>
        )}
        {open.length === 0 && (
          <ButtonLink href="/approvals" aria-keyshortcuts="n">
            Back to the inbox
          </ButtonLink>
        )}
      </Card>
    </div>
  );
}

const isSameRevision = (a: LikeRequest, b: LikeRequest) => a.id === b.id && a.revision === b.revision;

function whyLeftOut(request: LikeRequest, live: LikeRequest[]): string | undefined {
  const current = live.find((each) => isSameRevision(each, request));
  return current ? current.leftOut : "It was settled or edited since you opened this page.";
}

function compare(requests: LikeRequest[]) {
  const args = new Map(
    requests.flatMap(({ id, argumentsText }) =>
      argumentsText ? [[id, parseStored<JsonObject>(argumentsText)]] : [],
    ),
  );
  const calls = [...args.values()];
  const differing = calls.length > 1 ? differingNames(calls) : Object.keys(calls[0] ?? {});
  const shared = Object.entries(calls[0] ?? {}).filter(([name]) => !differing.includes(name));
  return { args, differing, shared: Object.fromEntries(shared) };
}
