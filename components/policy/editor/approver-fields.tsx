import { countOf } from "@/components/catalog/labels";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { TagInput } from "@/components/ui/tag-input";
import type { Approvers } from "@/lib/policy/approvers";
import type { Editing } from "./editing";
import { Fault } from "./parts";

const QUORUMS = Array.from({ length: 20 }, (_, position) => position + 1);

interface ApproverFieldsProps {
  editing: Editing;
  /** The groups of each admin and approver. */
  memberships: string[][];
}

export function ApproverFields({ editing: { draft, update, faultAt }, memberships }: ApproverFieldsProps) {
  const { approvers = {} } = draft;
  const { quorum = 1, owner, terminal = false, expires = "", escalate } = approvers;
  const groups = approvers.groups ?? (approvers.group ? [approvers.group] : []);
  const escalation = { after: escalate?.after ?? "", to: [escalate?.to ?? []].flat() };

  function change(part: Approvers) {
    const stated = Object.entries({ ...approvers, ...part }).filter(([, value]) => value !== undefined);
    update({ approvers: stated.length > 0 ? Object.fromEntries(stated) : undefined });
  }

  function changeEscalation(part: Partial<typeof escalation>) {
    const { after, to } = { ...escalation, ...part };
    change({ escalate: after || to.length > 0 ? { after, to } : undefined });
  }

  const countIn = (names: string[]) =>
    memberships.filter((own) => names.length === 0 || names.some((name) => own.includes(name.toLowerCase())))
      .length;
  const groupChoices = {
    choices: [...new Set(memberships.flat())].sort(),
    noteFor: (group: string) => countOf(countIn([group]), "approver"),
  };
  const available = countIn(groups);

  return (
    <fieldset className="flex min-w-0 flex-col gap-3 rounded-md border bg-subtle p-3">
      <legend className="float-left font-semibold">Who decides</legend>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field
          label="Approver groups"
          error={faultAt("approvers", "groups") ?? faultAt("approvers", "group")}
          hint="Empty for any admin or approver. Put people in groups under Users."
        >
          <TagInput
            {...groupChoices}
            values={groups}
            onChange={(names) => change({ group: undefined, groups: names.length > 0 ? names : undefined })}
          />
        </Field>
        <Field
          label="Approvals needed"
          error={faultAt("approvers", "quorum")}
          hint="Each from a different person."
        >
          <Select
            value={quorum}
            onChange={({ target }) =>
              change({ quorum: target.value === "1" ? undefined : Number(target.value) })
            }
          >
            {QUORUMS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </Select>
        </Field>
        <Field label="The agent's owner">
          <Select
            value={String(owner ?? "")}
            onChange={({ target }) => change({ owner: target.value ? target.value === "true" : undefined })}
          >
            <option value="">Is like anyone else</option>
            <option value="true">May decide</option>
            <option value="false">May not decide</option>
          </Select>
        </Field>
        <Field
          label="Expires after"
          error={faultAt("approvers", "expires")}
          hint="Unanswered, the call is then refused."
        >
          <Input
            value={expires}
            placeholder="1h"
            onChange={({ target }) => change({ expires: target.value || undefined })}
          />
        </Field>
        <Field
          label="Escalate to"
          error={faultAt("approvers", "escalate", "to")}
          hint="Optional. These groups may then decide too."
        >
          <TagInput {...groupChoices} values={escalation.to} onChange={(to) => changeEscalation({ to })} />
        </Field>
        <Field
          label="Escalate after"
          error={faultAt("approvers", "escalate", "after")}
          hint="A time such as 15m or 4h."
        >
          <Input
            value={escalation.after}
            onChange={({ target }) => changeEscalation({ after: target.value })}
          />
        </Field>
      </div>
      <Checkbox
        label="Ask in the terminal"
        hint="Claude Code asks its own user. Calls from elsewhere, or held for another reason too, come to the inbox."
        checked={terminal}
        onChange={({ target }) => change({ terminal: target.checked || undefined })}
      />
      <Fault>{faultAt("approvers", "terminal")}</Fault>
      {available + Number(owner === true) < quorum && (
        <Notice tone="warning">
          It needs {countOf(quorum, "approval")}, but has {countOf(available, "approver")} to ask.
        </Notice>
      )}
    </fieldset>
  );
}
