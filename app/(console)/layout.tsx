import type { ReactNode } from "react";
import { showFailure } from "@/app/_console/console-page";
import { requireViewer } from "@/app/_console/viewer";
import { PauseBanners } from "@/components/pauses/pause-banners";
import { LiveUpdates } from "@/components/shell/live-updates";
import { Shell } from "@/components/shell/shell";
import { getPauses } from "@/lib/approvals/pause";
import { countPendingApprovals } from "@/lib/approvals/views";
import { may } from "@/lib/core/actor";
import { getContext } from "@/lib/http/shared-context";
import { setPausedAction } from "./pause-actions";

export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  try {
    const { actor, name } = await requireViewer();
    const context = getContext();
    const [pendingApprovals, pauses] = await Promise.all([
      countPendingApprovals(context, actor),
      getPauses(context, actor),
    ]);
    const setPaused = may(actor, "manage the catalog") ? setPausedAction : undefined;
    return (
      <Shell
        person={{ name, role: actor.role }}
        pendingApprovals={pendingApprovals}
        pause={pauses.everything ? undefined : setPaused}
      >
        <PauseBanners pauses={pauses} setPaused={setPaused} />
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
