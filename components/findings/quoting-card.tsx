import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Card } from "@/components/ui/section";
import type { Quote } from "@/lib/masking/planted/finding";
import { Quotes } from "./quotes";

interface QuotingCardProps {
  title: ReactNode;
  /** What follows from it now. */
  consequence: ReactNode;
  quotes: Quote[];
  dismiss: Action | undefined;
  /** Names the finding to `dismiss`. */
  values: object;
}

export function QuotingCard({ title, consequence, quotes, dismiss, values }: QuotingCardProps) {
  return (
    <Card role="article" className="flex flex-col gap-3">
      <div className="flex items-start justify-between gap-4">
        <div className="wrap-anywhere min-w-0">
          <p className="font-medium">{title}</p>
          <p className="text-muted">{consequence}</p>
        </div>
        {dismiss && (
          <ActionButton action={dismiss} values={values} success="Dismissed as harmless">
            Dismiss
          </ActionButton>
        )}
      </div>
      <Quotes quotes={quotes} />
    </Card>
  );
}
