import type { Action } from "@/components/ui/action-result";
import { Notice } from "@/components/ui/notice";
import type { Pauses } from "@/lib/approvals/pause";
import { ResumeButton } from "./pause-buttons";

interface PauseBannersProps {
  pauses: Pauses;
  /** Only for those who may resume. */
  setPaused: Action | undefined;
}

/** On every page, for as long as a pause lasts. */
export function PauseBanners({ pauses: { everything, sources }, setPaused }: PauseBannersProps) {
  if (!everything && sources.length === 0) return null;
  const resume = (source?: Pauses["sources"][number]) =>
    setPaused && <ResumeButton size="sm" className="-my-1 text-ink" source={source} setPaused={setPaused} />;
  return (
    <section aria-label="Pauses" className="flex flex-col gap-2">
      {everything && (
        <Notice tone="danger" action={resume()}>
          <strong className="font-semibold">Everything is paused.</strong> Every call is denied until an admin
          resumes it.
        </Notice>
      )}
      {sources.map((source) => (
        <Notice key={source.id} tone="warning" action={resume(source)}>
          <strong className="font-semibold">The source {source.name} is paused.</strong> Calls to it are
          denied.
        </Notice>
      ))}
    </section>
  );
}
