import { MessageSquareText } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { ModelsHeader } from "@/components/models/models-header";
import { PromptTable } from "@/components/models/prompt-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/section";
import { listPromptVersions } from "@/lib/insights/prompt-versions";

export const metadata = { title: "System prompts" };

export default consolePage("see the catalog", async ({ context, actor }) => {
  const versions = await listPromptVersions(context, actor);
  return (
    <>
      <ModelsHeader current="System prompts" />
      {versions.length > 0 ? (
        <Section
          title="Recent versions"
          description="A prompt that asks for visible reasoning puts it into replies, where it may carry anything from the model’s context. Have the model reason internally instead."
        >
          <PromptTable versions={versions} />
        </Section>
      ) : (
        <EmptyState icon={MessageSquareText} title="No recent system prompt">
          Each version appears here by its digest once an agent uses it. Its text is not kept.
        </EmptyState>
      )}
    </>
  );
});
