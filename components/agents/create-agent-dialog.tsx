"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import type { AgentChoices } from "@/lib/agents/agent-views";
import { AgentFields, readAgentFields } from "./agent-fields";
import { useShowToken } from "./fresh-token";

interface CreateAgentDialogProps {
  choices: AgentChoices;
  create: Action<{ id: string; token: string }>;
}

export function CreateAgentDialog({ choices, create }: CreateAgentDialogProps) {
  const router = useRouter();
  const showToken = useShowToken();
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <Plus aria-hidden />
          New agent
        </Button>
      }
      title="New agent"
      description="Next you get its token, and choose its tools."
      submit="Create agent"
      action={create}
      toInput={readAgentFields}
      onSuccess={(created) => {
        showToken(created);
        router.push(`/agents/${created.id}`);
      }}
    >
      <AgentFields choices={choices} />
    </FormDialog>
  );
}
