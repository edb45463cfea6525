import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Notice } from "@/components/ui/notice";
import { AbsoluteTime } from "@/components/ui/time";
import type { Capturing } from "@/lib/audit/capture";

interface CaptureNoticeProps {
  agentId: string;
  capturing: Capturing;
  set?: Action;
}

export function CaptureNotice({ agentId, capturing, set }: CaptureNoticeProps) {
  if (!capturing) return null;
  const end = set && (
    <ActionButton action={set} values={{ id: agentId, hours: 0 }} size="sm" success="Raw capture ended">
      End now
    </ActionButton>
  );
  return (
    <Notice tone="warning" title="Raw capture is on" action={end}>
      {capturing.percent}% of this agent’s calls keep their arguments and results unmasked, for admins to
      open, until{" "}
      <span className="[&_time]:whitespace-normal">
        <AbsoluteTime at={capturing.until} />
      </span>
      .
    </Notice>
  );
}
