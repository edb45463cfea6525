"use client";

import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Select } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { NewOwnTools } from "@/lib/catalog/client-review";
import type { ToolView } from "@/lib/catalog/tool-views";
import { countOf, effectLabels, Options, zoneLabels } from "../labels";
import { NewToolList } from "./review-new-tools";

const effectField = (tool: ToolView) => `effect of ${tool.id}`;
const zoneField = (tool: ToolView) => `zone of ${tool.id}`;

interface ReviewProps {
  offered: NewOwnTools;
  accept: Action;
}

/** The one review between a new application and its first call. */
export function AcceptAndGrant({ offered, accept }: ReviewProps) {
  const { agent, tools } = offered;
  const review = (
    <Dialog
      wide
      trigger={
        <Button size="sm" className="-my-1 text-ink">
          Review and grant
        </Button>
      }
      title={`Review ${countOf(tools.length, "new tool")}`}
      description={`${agent.name} runs these itself, so check what each says of its effect and its zone. A destructive call waits for a person, and an external tool is kept from confidential data.`}
    >
      <ReviewForm offered={offered} accept={accept} />
    </Dialog>
  );
  return (
    <Notice tone="warning" action={review}>
      {agent.name} has offered {countOf(tools.length, "tool")} that it cannot use yet.
    </Notice>
  );
}

/** Holds the tools as they were when it opened, so that a refresh of the page slips nothing in unseen. */
function ReviewForm({ offered, accept }: ReviewProps) {
  const [{ agent, sourceId, tools }] = useState(offered);

  // What is left as the definition gave it goes on following the definition.
  function toInput(data: FormData) {
    const decided = tools.map((tool) => {
      const [effect, zone] = [data.get(effectField(tool)), data.get(zoneField(tool))];
      return {
        id: tool.id,
        offeredPin: tool.offeredPin,
        ...((effect !== tool.offeredEffect || tool.suggestion) && { effect }),
        ...(zone !== tool.offeredZone && { zone }),
      };
    });
    return { agentId: agent.id, sourceId, tools: decided };
  }

  return (
    <Form action={accept} toInput={toInput} success="Accepted and granted">
      <NewToolList tools={tools} aside={(tool) => <Classification tool={tool} />} />
      <FormActions>
        <SubmitButton>Accept all and grant</SubmitButton>
      </FormActions>
    </Form>
  );
}

function Classification({ tool }: { tool: ToolView }) {
  // A hint that a read may be more is shown beside it. Only a tool that says nothing starts from the suggestion.
  const suggested = tool.offeredEffect === "read" ? undefined : tool.suggestion?.effect;
  return (
    <div className="grid w-64 shrink-0 grid-cols-2 gap-2">
      <Select
        name={effectField(tool)}
        aria-label={`Effect of ${tool.name}`}
        defaultValue={suggested ?? tool.offeredEffect ?? tool.effect}
      >
        <Options labels={effectLabels} />
      </Select>
      <Select
        name={zoneField(tool)}
        aria-label={`Zone of ${tool.name}`}
        defaultValue={tool.offeredZone ?? tool.zone}
      >
        <Options labels={zoneLabels} />
      </Select>
    </div>
  );
}
