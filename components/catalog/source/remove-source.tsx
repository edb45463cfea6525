"use client";

import { useRouter } from "next/navigation";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";

export function RemoveSource({ source, remove }: { source: { id: string; name: string }; remove: Action }) {
  const router = useRouter();
  return (
    <ConfirmDialog
      trigger={<Button>Remove</Button>}
      title={`Remove ${source.name}?`}
      description="Its tools, stored credentials, confirmed effects and grants go with it. Its traces stay."
      submit="Remove"
      action={remove}
      values={{ id: source.id }}
      success="Source removed"
      onSuccess={() => router.replace("/catalog")}
    />
  );
}
