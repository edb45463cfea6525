import { kindLabels } from "@/components/findings/quotes";
import { labelOfType } from "@/components/masking/labels";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import type { FindingKind } from "@/lib/masking/planted/finding";
import type { InspectionDetails } from "@/lib/records/entry";

/** What the gate found in a result. */
export function Inspection({ masked, exposed, uninspected, planted, blockedBy }: InspectionDetails) {
  return (
    <>
      {blockedBy && (
        <Notice tone="danger">
          Withheld from the agent by the masking choice for: {labelOfType(blockedBy)}.
        </Notice>
      )}
      {exposed && (
        <Notice tone="danger">
          Reached the model unmasked, because its host cannot replace this output:{" "}
          {maskedLabels(exposed).join(", ")}. It is masked only in this trace, unless the model was called
          through the LLM proxy. Rotate any secret that is real.
        </Notice>
      )}
      {uninspected && (
        <Notice tone="warning">
          Could not be inspected, so nothing in it was masked: {uninspected.join(", ")}.
        </Notice>
      )}
      {masked && <Badges label="Masked for the agent" texts={maskedLabels(masked)} />}
      {planted && (
        <Badges
          label="Reads as instructions"
          texts={planted.map((kind) => (kind === "order" ? "Gives orders" : kindLabels[kind as FindingKind]))}
        />
      )}
    </>
  );
}

export function maskedLabels(masked: Record<string, number>): string[] {
  return Object.entries(masked).map(
    ([type, count]) => `${labelOfType(type)} × ${count.toLocaleString("en")}`,
  );
}

export function Badges({ label, texts }: { label: string; texts: string[] }) {
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <span className="text-muted text-xs">{label}</span>
      <ul aria-label={label} className="flex flex-wrap gap-1.5">
        {texts.map((text) => (
          <li key={text}>
            <Badge tone="accent">{text}</Badge>
          </li>
        ))}
      </ul>
    </div>
  );
}
