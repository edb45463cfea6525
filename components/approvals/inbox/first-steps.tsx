import { Check } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Section } from "@/components/ui/section";
import type { FirstStep } from "@/lib/insights/first-steps";

const steps = [
  {
    name: "source",
    title: "Add a source",
    text: "A source offers tools: an MCP server, an API, a database, a folder, your own application or Claude Code. Gatehouse pins its tools and keeps its credentials.",
    action: { label: "Add a source", href: "/catalog/new" },
  },
  {
    name: "agent",
    title: "Create an agent",
    text: "An agent is a token, and a whitelist of the tools that it may call.",
    action: { label: "Create an agent", href: "/agents" },
  },
  {
    name: "call",
    title: "Make its first call",
    text: "Connect a client as the agent's Set-up tab shows. Every call leaves a trace, and a destructive one waits here for a person.",
    action: { label: "Connect an agent", href: "/agents" },
  },
];

export function FirstSteps({ current }: { current: FirstStep }) {
  const currentIndex = steps.findIndex(({ name }) => name === current);
  return (
    <Section title="Three steps to your first call" className="max-w-2xl">
      <ol className="divide-y rounded-lg border">
        {steps.map(({ name, title, text, action }, index) => (
          <li key={name} aria-current={name === current ? "step" : undefined} className="flex gap-3 p-4">
            <span
              className={cn(
                "flex size-6 shrink-0 items-center justify-center rounded-full bg-hover font-medium text-muted text-xs",
                index < currentIndex && "bg-success-soft text-success",
                name === current && "bg-ink text-on-ink",
              )}
            >
              {index < currentIndex ? <Check role="img" aria-label="Done" className="size-3.5" /> : index + 1}
            </span>
            <div>
              <h3 className="font-medium leading-6">{title}</h3>
              <p className="text-muted">{text}</p>
              {name === current && (
                <ButtonLink href={action.href} variant="primary" className="mt-3">
                  {action.label}
                </ButtonLink>
              )}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
