import type { ReactNode } from "react";
import { DefinitionCard } from "@/components/findings/definition-card";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolView } from "@/lib/catalog/tool-views";
import { countOf, EffectBadge } from "../labels";
import { toolPath } from "../paths";
import { DoubtfulRead } from "../tool/doubtful-read";

export function ReviewNewTools({
  tools,
  review,
  onDone,
}: {
  tools: ToolView[];
  review: Action;
  onDone(): void;
}) {
  const title = `Review ${countOf(tools.length, "new tool")}`;
  return (
    <Dialog
      wide
      trigger={<Button variant="primary">{title}</Button>}
      title={title}
      description="Once accepted, a tool can be called by every agent whose grants match it, and agents read its definition. Each name opens the whole of it."
    >
      <Form
        action={review}
        values={{ tools: tools.map(({ id, offeredPin }) => ({ id, offeredPin })) }}
        success="Decision saved"
        onSuccess={onDone}
      >
        <NewToolList
          tools={tools}
          aside={(tool) => <EffectBadge effect={tool.offeredEffect ?? tool.effect} />}
        />
        <FormActions>
          <SubmitButton variant="secondary" name="decision" value="refuse">
            Refuse all
          </SubmitButton>
          <SubmitButton name="decision" value="accept">
            Accept all
          </SubmitButton>
        </FormActions>
      </Form>
    </Dialog>
  );
}

export function NewToolList({ tools, aside }: { tools: ToolView[]; aside(tool: ToolView): ReactNode }) {
  return (
    <ul className="divide-y rounded-md border">
      {tools.map((tool) => (
        <li key={tool.id} className="space-y-1.5 p-3">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <Link
              href={toolPath(tool.id)}
              target="_blank"
              className="link wrap-anywhere font-medium font-mono text-xs"
            >
              {tool.name}
            </Link>
            {aside(tool)}
          </div>
          <p className="text-muted">
            <VisibleText text={tool.description ?? "No description."} multiline />
          </p>
          <DoubtfulRead tool={tool} />
          {tool.offeredContent &&
            tool.offeredContent !== "records" &&
            tool.offeredContent !== tool.content && (
              <Notice tone="warning">
                It calls its results {tool.offeredContent}, so personal data in them will not be masked.
              </Notice>
            )}
          <DefinitionCard unnamed tool={tool} />
        </li>
      ))}
    </ul>
  );
}
