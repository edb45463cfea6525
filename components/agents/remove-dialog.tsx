"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import type { Named } from "@/lib/agents/agent-views";

const LISTS = { agent: "/agents", team: "/teams", provider: "/models", contract: "/models/contracts" };

interface RemoveDialogProps {
  what: keyof typeof LISTS;
  target: Named;
  remove: Action;
  /** What will happen. */
  children: ReactNode;
}

export function RemoveDialog({ what, target, remove, children }: RemoveDialogProps) {
  const router = useRouter();
  return (
    <ConfirmDialog
      trigger={<Button>Remove {what}</Button>}
      title={`Remove ${target.name}?`}
      description={children}
      submit={`Remove ${what}`}
      action={remove}
      values={{ id: target.id }}
      success={`${target.name} removed`}
      onSuccess={() => router.replace(LISTS[what])}
    />
  );
}
