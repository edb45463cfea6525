import { useEffect, useEffectEvent, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import type { OverlayPreview, OverlayView } from "@/lib/catalog/overlay/views";

const PAUSE_MS = 350;

/** What the server makes of a draft. Until it has answered, the last answer stands and `isCurrent` is false. */
export function usePreview(saved: OverlayView, text: string, action: Action<OverlayPreview> | undefined) {
  const [answer, setAnswer] = useState<{ text: string; preview: OverlayPreview }>();
  const ask = useEffectEvent((draft: string) => action?.({ toolId: saved.toolId, text: draft }));
  const isSaved = text === saved.text;

  useEffect(() => {
    if (isSaved) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      // Saving checks the draft again, so a preview that is lost needs no message.
      const result = await ask(text)?.catch(() => undefined);
      if (!isWanted || !result) return;
      setAnswer({
        text,
        preview: result.ok ? result.value : { faults: [{ place: [], message: result.message }] },
      });
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text, isSaved]);

  const preview: OverlayPreview = isSaved || !answer ? saved : answer.preview;
  return { preview, isCurrent: isSaved || answer?.text === text };
}
