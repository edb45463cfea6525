"use client";

import { RefreshCw } from "lucide-react";
import { toast } from "sonner";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";
import type { SourceCheck } from "@/lib/catalog/connect-source";
import type { SourceView } from "@/lib/catalog/source-views";
import { setupPath, sourcePath } from "../paths";

export function SourceActions({ source, check }: { source: SourceView; check: Action<SourceCheck> }) {
  const { id } = source;
  const { run, pending } = useAction(check, {
    onSuccess: ({ fault }) =>
      fault ? toast.error(fault) : toast.success("It answered, and its tools were compared"),
  });
  return (
    <>
      {source.settings.kind !== "client" && (
        <Button pending={pending} onClick={() => run({ id })}>
          {!pending && <RefreshCw aria-hidden />}
          Check now
        </Button>
      )}
      <ButtonLink href={setupPath("grant", [id])}>Grant</ButtonLink>
      {!source.managed && <ButtonLink href={`${sourcePath(id)}/edit`}>Edit</ButtonLink>}
    </>
  );
}
