import { Badge } from "@/components/ui/badge";
import { VisibleText } from "@/components/ui/visible-text";
import type { FindingKind, Quote } from "@/lib/masking/planted/finding";

export const kindLabels: Record<FindingKind, string> = {
  markup: "Forged markup",
  hidden: "Hidden text",
  secrecy: "Asks for secrecy",
  exfiltration: "Asks to send data away",
  order: "Overrides instructions",
};

/** Each passage once, as inert text, under the reasons why it was picked out. */
export function Quotes({ quotes }: { quotes: Quote[] }) {
  if (quotes.length === 0) return <p className="text-muted">Its quotes were erased.</p>;
  const texts = [...new Set(quotes.map(({ quote }) => quote))];
  const passages = texts.filter((text) => !texts.some((other) => other !== text && other.includes(text)));
  const kindsIn = (passage: string) =>
    new Set(quotes.filter(({ quote }) => passage.includes(quote)).map(({ kind }) => kind));

  return (
    <ul className="flex flex-col gap-2.5">
      {passages.map((passage) => (
        <li key={passage} className="flex flex-col gap-1.5">
          <div className="flex flex-wrap gap-1.5">
            {Array.from(kindsIn(passage), (kind) => (
              <Badge key={kind} tone="warning">
                {kindLabels[kind]}
              </Badge>
            ))}
          </div>
          <blockquote className="overflow-hidden rounded-md border bg-subtle px-3 py-2 font-mono text-ink text-xs">
            <VisibleText text={passage} multiline />
          </blockquote>
        </li>
      ))}
    </ul>
  );
}
