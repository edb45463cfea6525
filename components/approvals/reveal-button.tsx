import { Eye, EyeOff } from "lucide-react";
import { Button } from "@/components/ui/button";
import type { ShownPreview } from "./use-preview";

export function RevealButton({ shown: { isRevealed, isRevealing, toggleReveal } }: { shown: ShownPreview }) {
  const Icon = isRevealed ? EyeOff : Eye;
  return (
    <>
      <span role="status" className={isRevealed ? "text-warning text-xs" : "text-muted text-xs"}>
        {isRevealed ? "The audit log records that you looked" : "Personal data is masked"}
      </span>
      <Button
        size="sm"
        title={isRevealed ? undefined : "The audit log records who looks. Secrets stay hidden."}
        pending={isRevealing}
        onClick={toggleReveal}
      >
        {!isRevealing && <Icon aria-hidden />}
        {isRevealed ? "Mask again" : "Reveal"}
      </Button>
    </>
  );
}
