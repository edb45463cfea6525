"use client";

import { useRouter } from "next/navigation";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { setupPath } from "../paths";

/** The built-in source needs no settings and no review, so its next step is the grant. */
export function ClaudeCodeCard({ add }: { add: Action<{ id: string }> }) {
  const router = useRouter();
  const { run, pending } = useAction(add, { onSuccess: ({ id }) => router.push(setupPath("grant", [id])) });
  return (
    <Card className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 p-3.5">
      <div className="min-w-0 flex-1 basis-64">
        <h2 className="font-medium">A coding agent’s own tools</h2>
        <p className="mt-1 text-muted">
          Shell commands, files and web pages, reported by hooks and judged by the default coding policy.
        </p>
      </div>
      <Button pending={pending} onClick={() => run()}>
        Add Claude Code
      </Button>
    </Card>
  );
}
