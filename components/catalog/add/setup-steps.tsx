import { Check } from "lucide-react";
import { cn } from "@/components/ui/cn";

const STEPS = ["Connect", "Confirm effects", "Grant"] as const;

export function SetupSteps({ current }: { current: (typeof STEPS)[number] }) {
  const reached = STEPS.indexOf(current);
  return (
    <ol aria-label="Steps" className="flex flex-wrap gap-x-5 gap-y-1">
      {STEPS.map((step, index) => (
        <li
          key={step}
          aria-current={index === reached ? "step" : undefined}
          className={cn("flex items-center gap-1.5", index === reached ? "font-medium" : "text-muted")}
        >
          <span
            aria-hidden
            className={cn(
              "grid size-5 place-items-center rounded-full text-xs",
              index === reached ? "bg-ink text-on-ink" : "bg-hover",
            )}
          >
            {index < reached ? <Check className="size-3" /> : index + 1}
          </span>
          {step}
        </li>
      ))}
    </ol>
  );
}
