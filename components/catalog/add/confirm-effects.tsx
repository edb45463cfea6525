"use client";

import { useRouter } from "next/navigation";
import type { Action } from "@/components/ui/action-result";
import { ButtonLink } from "@/components/ui/button";
import { Checkbox, Select } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { ToolView } from "@/lib/catalog/tool-views";
import { effectLabels, Options, originLabels } from "../labels";
import { ToolDescription } from "../tools/tool-description";

interface ConfirmEffectsProps {
  sourceId: string;
  tools: ToolView[];
  classify: Action;
  next: string;
  skip: string;
}

const proposedEffect = (tool: ToolView) => tool.suggestion?.effect ?? tool.effect;
const recipientsField = (tool: ToolView) => `recipients of ${tool.id}`;

export function ConfirmEffects({ sourceId, tools, classify, next, skip }: ConfirmEffectsProps) {
  const router = useRouter();

  // An effect that is left as a preset or an annotation gave it goes on following them.
  function toInput(data: FormData) {
    const decided = tools.flatMap((tool) => {
      const effect = data.get(tool.id);
      const isNews = effect !== tool.effect || tool.effectFrom === "default" || tool.suggestion !== null;
      const recipients = data.has(recipientsField(tool)) ? tool.suggestedRecipients : [];
      const settings = {
        ...(effect && isNews && { effect }),
        ...(recipients.length > 0 && {
          arguments: Object.fromEntries(recipients.map((name) => [name, "recipient"])),
        }),
      };
      return Object.keys(settings).length > 0 ? { name: tool.ownName, ...settings } : [];
    });
    return { sourceId, tools: decided };
  }

  const head = (
    <>
      <Th>Tool</Th>
      <Th className="w-36">Effect</Th>
      <Th from="md" className="w-2/5">
        Why
      </Th>
    </>
  );
  return (
    <Form action={classify} toInput={toInput} onSuccess={() => router.push(next)}>
      <Table label="Effects" head={head}>
        {tools.map((tool) => (
          <Tr key={tool.id} className="h-12">
            <Td className="py-1">
              <span className="wrap-anywhere whitespace-normal font-medium font-mono text-xs">
                {tool.name}
              </span>
              <ToolDescription text={tool.description} />
              {tool.suggestion && <p className="whitespace-normal text-xs md:hidden">{explain(tool)}</p>}
              {tool.suggestedRecipients.length > 0 && (
                <Checkbox
                  name={recipientsField(tool)}
                  label={`Mark “${tool.suggestedRecipients.join("”, “")}” as naming the recipient`}
                  hint="People may then be sent their own records, with no approval."
                  className="my-1 whitespace-normal"
                />
              )}
            </Td>
            <Td className="px-1.5 has-[[value=destructive]:checked]:text-danger [&_svg]:z-10">
              <Select
                key={proposedEffect(tool)}
                name={tool.id}
                aria-label={`Effect of ${tool.name}`}
                defaultValue={proposedEffect(tool)}
                disabled={tool.effectFrom === "file"}
              >
                <Options labels={effectLabels} />
              </Select>
            </Td>
            <Td from="md" className="whitespace-normal text-muted text-xs">
              {explain(tool)}
            </Td>
          </Tr>
        ))}
      </Table>
      <div className="sticky bottom-0 z-20 -mt-2 flex justify-end gap-2 bg-surface py-2">
        <ButtonLink variant="ghost" href={skip}>
          Later
        </ButtonLink>
        <SubmitButton>Confirm effects</SubmitButton>
      </div>
    </Form>
  );
}

function explain({ suggestion, effectFrom }: ToolView): string {
  if (suggestion) return `Suggested. ${suggestion.reason}.`;
  return effectFrom === "default" ? "Nothing says what it does." : originLabels[effectFrom];
}
