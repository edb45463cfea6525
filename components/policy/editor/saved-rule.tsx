"use client";

import { SearchX } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { ManagedBadge } from "@/components/catalog/labels";
import { ReplayPanel } from "@/components/replay/replay-panel";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { parseStored } from "@/lib/json/stored";
import { toDraft } from "@/lib/policy/builder/draft";
import type { RuleReview } from "@/lib/policy/review";
import type { Rule } from "@/lib/policy/rule";
import type { OpenedRule } from "@/lib/policy/views";
import { ShadowBadge } from "../labels";
import { RuleEditor, type RuleEditorProps } from "./rule-editor";

interface SavedRuleProps extends Pick<RuleEditorProps, "names" | "actions"> {
  /** As it is now. The page is refreshed whenever anyone changes it. */
  current: { rule: OpenedRule; review: RuleReview } | undefined;
  manages: boolean;
  remove: Action;
}

/** Keeps an edit on the rule as it was opened, and asks what to do if someone else changes or removes it meanwhile. */
export function SavedRule({ current, manages, remove, names, actions }: SavedRuleProps) {
  const router = useRouter();
  const [held, hold] = useState(current);
  const [base, setBase] = useState(current?.rule);
  const [isRemoved, setRemoved] = useState(false);
  const opened = manages && !held?.rule.managed ? held : current;
  if (!opened) return <NoSuchRule />;

  const { name, text, stamp, managed } = opened.rule;
  const start = toDraft(parseStored<Rule>(text));
  const readOnly = !manages || managed;

  function loadTheirs() {
    hold(current);
    setBase(current?.rule);
  }

  const conflict = !readOnly && !isRemoved && base?.stamp !== current?.rule.stamp && (
    <Notice
      tone="danger"
      title={`Someone has ${current ? "changed" : "removed or renamed"} this rule since you opened it`}
    >
      It cannot be saved until you choose.
      <div className="mt-2 mb-1 flex flex-wrap gap-2 text-ink">
        {current && (
          <Button size="sm" onClick={loadTheirs}>
            Load their version
          </Button>
        )}
        <Button size="sm" onClick={() => setBase(current?.rule)}>
          {current ? "Keep mine, to replace theirs" : "Keep mine, as a new rule"}
        </Button>
      </div>
    </Notice>
  );

  return (
    <>
      <PageHeader
        back={{ label: "Policy", href: "/policy" }}
        title={name}
        status={
          <>
            {start.shadow && <ShadowBadge />}
            {managed && <ManagedBadge />}
          </>
        }
        description={managed && "The configuration file declares this rule. Change it there."}
        actions={
          <>
            {start.shadow && (
              <ButtonLink href="/traces?difference=shadow">Calls that shadow rules would change</ButtonLink>
            )}
            {!readOnly && (
              <ConfirmDialog
                wide
                trigger={<Button>Remove</Button>}
                title={`Remove ${name}?`}
                description="It stops applying at once. Earlier versions of the policy keep it."
                submit="Remove rule"
                action={remove}
                values={{ name, stamp: base?.stamp ?? stamp }}
                success="Rule removed"
                onSuccess={() => {
                  setRemoved(true);
                  router.push("/policy");
                }}
              >
                {!isRemoved && (
                  <ReplayPanel change={{ kind: "removal", name, stamp: base?.stamp ?? stamp }} />
                )}
              </ConfirmDialog>
            )}
          </>
        }
      />
      <RuleEditor
        key={stamp}
        start={start}
        firstReview={opened.review}
        names={names}
        replacing={base}
        actions={actions}
        readOnly={readOnly}
        conflict={conflict}
      />
    </>
  );
}

function NoSuchRule() {
  return (
    <EmptyState
      icon={SearchX}
      heading="h1"
      title="No rule in force has this name"
      action={<ButtonLink href="/policy/versions">See earlier versions</ButtonLink>}
    >
      It may have been renamed or removed.
    </EmptyState>
  );
}
