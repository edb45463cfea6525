import { toolPath } from "@/components/catalog/paths";
import type { Action } from "@/components/ui/action-result";
import { Link } from "@/components/ui/link";
import type { ToolView } from "@/lib/catalog/tool-views";
import { QuotingCard } from "./quoting-card";

const consequences = {
  offered:
    "If it is accepted, the writes and external calls of every agent that holds it wait for a person, until this is dismissed.",
  open: "The writes and external calls of every agent that holds it wait for a person, until this is dismissed.",
  dismissed: "A person dismissed this. If the definition changes, it is judged anew.",
};

interface DefinitionCardProps {
  tool: ToolView;
  /** Only for those who may dismiss findings. */
  dismiss?: Action;
  /** Whether the tool is already named above it. */
  unnamed?: boolean;
}

/** What was planted in a tool's definition, if anything. */
export function DefinitionCard({ tool: { id, name, pin, planted }, dismiss, unnamed }: DefinitionCardProps) {
  if (!planted) return null;
  const named = (
    <>
      The definition of{" "}
      <Link href={toolPath(id)} className="link font-mono text-xs">
        {name}
      </Link>
    </>
  );
  return (
    <QuotingCard
      title={<>{unnamed ? "This definition" : named} reads as planted instructions</>}
      consequence={consequences[planted.status]}
      quotes={planted.quotes}
      dismiss={planted.status === "open" ? dismiss : undefined}
      values={{ id, pin }}
    />
  );
}
