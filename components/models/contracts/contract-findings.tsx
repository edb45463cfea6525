import { FindingList } from "@/components/catalog/schema/findings";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { VENDORS } from "@/lib/catalog/overlay/strict-modes";
import type { ContractReview } from "@/lib/llm/contracts/review";

interface Fixing {
  action: Action<string>;
  schema: string;
  /** The findings are those of `schema`, and not of an earlier draft. */
  isCurrent: boolean;
  onFixed(schema: string): void;
}

export function ContractFindings({ review, fixing }: { review: ContractReview; fixing?: Fixing }) {
  return (
    <FindingList
      {...review}
      where={`in what a model may reply.${fixing && review.findings?.length ? " A fix changes the draft." : ""}`}
      needer="the application"
      fixButton={fixing && ((props) => <FixButton {...props} fixing={fixing} />)}
    />
  );
}

function FixButton({ finding, label, fixing }: { finding?: string; label: string; fixing: Fixing }) {
  const { run, pending } = useAction(fixing.action, { onSuccess: fixing.onFixed });
  return (
    <Button
      size={finding ? "sm" : undefined}
      pending={pending}
      disabled={!fixing.isCurrent}
      onClick={() => run({ schema: fixing.schema, finding })}
    >
      {label}
    </Button>
  );
}

export function ProviderFit({ review: { misfits } }: { review: ContractReview }) {
  if (!misfits) return null;
  return (
    <Section title="How the model is asked" description="Gatehouse also checks every reply itself.">
      <DescriptionList>
        {misfits.map(({ api, misfit }) => (
          <Description key={api} term={VENDORS[api]}>
            {misfit ? `In the prompt, because ${misfit}` : "By structured output"}
          </Description>
        ))}
      </DescriptionList>
    </Section>
  );
}
