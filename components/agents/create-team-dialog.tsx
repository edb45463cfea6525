"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";

export function CreateTeamDialog({ create }: { create: Action<{ id: string }> }) {
  const router = useRouter();
  const trigger = (
    <Button variant="primary">
      <Plus aria-hidden />
      New team
    </Button>
  );
  return (
    <FormDialog
      trigger={trigger}
      title="New team"
      description="Next you choose its tools and its agents."
      submit="Create team"
      action={create}
      onSuccess={({ id }) => router.push(`/teams/${id}`)}
    >
      <Field label="Name" name="name">
        <Input placeholder="support" autoComplete="off" autoCapitalize="none" required />
      </Field>
    </FormDialog>
  );
}
