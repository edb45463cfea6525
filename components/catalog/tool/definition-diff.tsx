// biome-ignore-all lint/suspicious/noArrayIndexKey: the parts of a diff have no identity but their place
import { cn } from "@/components/ui/cn";
import { VisibleText } from "@/components/ui/visible-text";
import type { DiffPart, FieldDiff } from "@/lib/catalog/definition-diff";

const looks = {
  added: { Tag: "ins", sign: "+", className: "bg-success-soft text-success" },
  removed: { Tag: "del", sign: "−", className: "bg-danger-soft text-danger" },
  kept: { Tag: "span", sign: " ", className: "" },
  "left out": { Tag: "span", sign: "⋯", className: "bg-subtle text-muted" },
} as const;

export function DefinitionDiff({ changes }: { changes: FieldDiff[] }) {
  return changes.map(({ field, unit, parts }) => (
    <figure key={field} aria-label={`Changes to ${field}`} className="overflow-hidden rounded-lg border">
      <figcaption className="border-b bg-subtle px-3 py-1.5 font-medium font-mono text-xs">
        {field}
      </figcaption>
      <div className={unit === "words" ? "px-3 py-2" : "py-1 font-mono text-xs leading-5"}>
        {parts.map((part, index) =>
          unit === "words" ? <Words key={index} {...part} /> : <Lines key={index} {...part} />,
        )}
      </div>
    </figure>
  ));
}

function Words({ change, text }: DiffPart) {
  const { Tag, className } = looks[change];
  return (
    <Tag className={className}>
      <VisibleText text={text} multiline />
    </Tag>
  );
}

function Lines({ change, text }: DiffPart) {
  const { Tag, sign, className } = looks[change];
  return (
    <Tag className={cn("block px-3 no-underline", className)}>
      <VisibleText text={text.replace(/[^\n]+/g, (line) => `${sign} ${line}`)} multiline />
    </Tag>
  );
}
