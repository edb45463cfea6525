import { useState } from "react";
import { type Decision, DecisionButtons, ReasonField } from "@/components/approvals/decide/decision-controls";
import { useAttention } from "@/components/approvals/decide/use-attention";
import type { Action } from "@/components/ui/action-result";
import { Field, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { ToolRequestView } from "@/lib/gate/requests/request-view";
import { GRANT_DURATIONS, spellDuration } from "../durations";

interface GrantFormProps {
  id: string;
  request: ToolRequestView;
  /** Empty while none is picked. */
  tool: string;
  decide: Action;
}

export function GrantForm({
  id,
  request: { defaultSeconds, mayGrantAnything },
  tool,
  decide,
}: GrantFormProps) {
  const attention = useAttention();
  const [duration, setDuration] = useState(`${defaultSeconds}s`);
  const [reason, setReason] = useState("");
  const deciding = useAction(decide, { onError: () => {} });
  const choices = [...new Set([...GRANT_DURATIONS, defaultSeconds])]
    .filter((seconds) => mayGrantAnything || seconds <= defaultSeconds)
    .sort((a, b) => a - b);

  function send(decision: Decision) {
    deciding.run({ id, decision, reason, ...attention(), ...(decision === "approve" && { tool, duration }) });
  }

  return (
    <>
      <p className="wrap-anywhere">
        {tool ? <span className="font-mono text-xs">{tool}</span> : "The tool that you pick"} joins the
        agent’s whitelist, for all of its runs. Rules still judge each call.
      </p>
      <Field label="Grant it for">
        <Select value={duration} onChange={({ target }) => setDuration(target.value)}>
          {choices.map((seconds) => (
            <option key={seconds} value={`${seconds}s`}>
              {spellDuration(seconds)}
            </option>
          ))}
          {mayGrantAnything && <option value="forever">Until removed</option>}
        </Select>
      </Field>
      <ReasonField value={reason} onChange={setReason} />
      <DecisionButtons mayApprove={tool !== ""} mayReject pending={deciding.pending} onDecide={send} />
      {deciding.error && (
        <Notice tone="danger" title="Your decision was not confirmed">
          {deciding.error}
        </Notice>
      )}
    </>
  );
}
