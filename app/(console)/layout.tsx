import type { ReactNode } from "react";
import { showFailure } from "@/app/_console/console-page";
import { requireViewer } from "@/app/_console/viewer";
import { LiveUpdates } from "@/components/shell/live-updates";
import { Shell } from "@/components/shell/shell";
import { countPendingApprovals } from "@/lib/approvals/views";
import { getContext } from "@/lib/http/shared-context";

export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  try {
    const { actor, name } = await requireViewer();
    const pendingApprovals = await countPendingApprovals(getContext(), actor);
    return (
      <Shell person={{ name, role: actor.role }} pendingApprovals={pendingApprovals}>
        {children}
      </Shell>
    );
  } catch (error) {
    return (
      <main className="mx-auto max-w-xl p-6">
        {showFailure(error)}
        <LiveUpdates />
      </main>
    );
  }
}
