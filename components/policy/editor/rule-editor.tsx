"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { ReplayDraft } from "@/components/replay/replay-panel";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Card, Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import { useReview } from "@/components/ui/use-review";
import { Whitelist } from "@/lib/agents/whitelist";
import type { ModelTrial } from "@/lib/gate/try-model-call";
import { type Draft, fromDraft } from "@/lib/policy/builder/draft";
import type { RuleReview } from "@/lib/policy/review";
import type { EditorNames, OpenedRule } from "@/lib/policy/views";
import type { RuleWarning } from "@/lib/policy/warnings";
import { ModelTester } from "../tester/model-tester";
import { Tester, type TesterActions } from "../tester/tester";
import { ApproverFields } from "./approver-fields";
import { type Editing, mistakeFinders } from "./editing";
import { OutcomeFields } from "./outcome-fields";
import { ScopeFields } from "./scope-fields";
import { WhenFields } from "./when-fields";

export interface EditorActions extends TesterActions {
  review: Action<RuleReview>;
  tryModelCall: Action<ModelTrial>;
  save: Action;
}

export interface RuleEditorProps {
  start: Draft;
  firstReview: RuleReview;
  names: EditorNames;
  /** The saved rule that this edit is based on. */
  replacing?: OpenedRule;
  actions: EditorActions;
  readOnly?: boolean;
  /** Shown beside the button that saves, but not while a save of this very page is what changed the rule. */
  conflict?: ReactNode;
}

export function RuleEditor({
  start,
  firstReview,
  names,
  replacing,
  actions,
  readOnly = false,
  conflict,
}: RuleEditorProps) {
  const router = useRouter();
  const hydrated = useHydrated();
  const form = useRef<HTMLFormElement>(null);
  const [draft, setDraft] = useState(start);
  const [dropToken, setDropToken] = useState(false);
  const [wasSent, setSent] = useState(false);
  const [isSaved, setSaved] = useState(false);

  const { text, mistakes: ownMistakes } = fromDraft(draft);
  const [original] = useState({ text, url: start.consult.url });
  const { review, reviewNow } = useReview(text, firstReview, (rule) => actions.review({ rule }));
  const edit = {
    rule: text,
    replacing: replacing && { name: replacing.name, stamp: replacing.stamp },
    dropToken,
  };
  useLeaveWarning((text !== original.text || dropToken) && !isSaved, "rule");

  // What is merely unfinished is not called a mistake until the rule is saved or tested.
  const shownMistakes = wasSent
    ? [...ownMistakes, ...review.mistakes]
    : review.mistakes.filter(({ start }) => start !== undefined);
  const editing: Editing = {
    draft,
    update: (change) => setDraft((before) => ({ ...before, ...change })),
    toolArguments: review.arguments,
    readOnly,
    ...mistakeFinders(shownMistakes),
  };

  function showMistakes(): void {
    flushSync(() => setSent(true));
    const first = form.current?.querySelector<HTMLElement>(
      "[aria-invalid=true], fieldset[aria-label]:has([role=alert]) :is(input, select)",
    );
    first?.focus();
  }

  /** False, with the mistakes shown, if the rule has any. */
  async function isSound(): Promise<boolean> {
    const hasMistakes = Boolean((await reviewNow())?.mistakes.length) || ownMistakes.length > 0;
    if (hasMistakes) showMistakes();
    return !hasMistakes;
  }

  const save = useAction(actions.save, {
    success: "Rule saved",
    onError: () => {},
    onSuccess() {
      setSaved(true);
      router.push("/policy");
    },
  });

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!save.pending && !isSaved && (await isSound())) save.run(edit);
  }

  const warningsAbout = (part: RuleWarning["about"]) =>
    review.warnings
      .filter(({ about }) => about === part)
      .map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ));
  const scope = new Whitelist(draft.tools.length > 0 ? draft.tools : ["*"]);
  const sampleAgents = [
    ...new Set([...draft.agents.filter((name) => names.agents.includes(name)), ...names.agents]),
  ];
  const isSaving = save.pending || isSaved;

  return (
    <div className="grid items-start gap-8 xl:grid-cols-[minmax(0,1fr)_22rem]">
      <form ref={form} aria-label="Rule" noValidate onSubmit={submit} className="flex min-w-0 flex-col gap-5">
        <fieldset
          disabled={readOnly || !hydrated}
          className="flex min-w-0 flex-col gap-5 *:flex *:flex-col *:gap-2.5 *:not-first:border-t *:not-first:pt-4"
        >
          <div>
            <NameFields editing={editing} />
            <ScopeFields editing={editing} names={names} />
            {warningsAbout("scope")}
          </div>
          <div>
            <WhenFields editing={editing} />
            {warningsAbout("when")}
          </div>
          <div>
            <OutcomeFields
              editing={editing}
              storedToken={
                replacing?.hasToken
                  ? { url: original.url, isDropped: dropToken, setDropped: setDropToken }
                  : undefined
              }
            />
            {draft.verdict === "hold" && <ApproverFields editing={editing} memberships={names.memberships} />}
            {warningsAbout("outcome")}
          </div>
        </fieldset>
        {!isSaving && (conflict || (save.error && <Notice tone="danger">{save.error}</Notice>))}
        {!readOnly && (
          <div className="flex items-center justify-end gap-2 border-t pt-4">
            <p role="status" className="mr-auto text-danger">
              {wasSent && shownMistakes.length > 0 && "Correct what is marked above."}
            </p>
            <ButtonLink href="/policy">Cancel</ButtonLink>
            {!draft.models && <ReplayDraft change={{ kind: "edit", ...edit }} isReady={isSound} />}
            <Button type="submit" variant="primary" pending={isSaving}>
              Save rule
            </Button>
          </div>
        )}
      </form>
      {!readOnly && (
        <Card>
          <Section title="Test" description="With this rule in force, saved or not. The call does not run.">
            {draft.models ? (
              <ModelTester agents={sampleAgents} tryModelCall={actions.tryModelCall} draft={edit} />
            ) : (
              <Tester
                agents={sampleAgents}
                tools={names.tools.filter((name) => scope.covers(name))}
                actions={actions}
                draft={edit}
                isReady={isSound}
              />
            )}
          </Section>
        </Card>
      )}
    </div>
  );
}

function NameFields({ editing: { draft, update, faultAt } }: { editing: Editing }) {
  return (
    <div className="grid gap-3 sm:grid-cols-[12rem_minmax(0,1fr)]">
      <Field label="Name" error={faultAt("name")}>
        <Input
          value={draft.name}
          maxLength={64}
          autoComplete="off"
          onChange={({ target }) => update({ name: target.value })}
        />
      </Field>
      <Field label="Description" error={faultAt("description")}>
        <Input
          value={draft.description}
          maxLength={1000}
          placeholder="Approvers read this. Agents do not."
          onChange={({ target }) => update({ description: target.value })}
        />
      </Field>
    </div>
  );
}
