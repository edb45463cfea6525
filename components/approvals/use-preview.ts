import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useAction } from "@/components/ui/use-action";
import type { CallPreview } from "@/lib/approvals/schemas";
import { parseStored } from "@/lib/json/stored";
import type { CardActions, PreviewText } from "./actions";

/** A large preview is fetched once, not with every refresh of the page. `absent`: erased, or not for this viewer. */
export type PreviewSource = { text: string } | "large" | "absent";

export type ShownPreview = ReturnType<typeof usePreview>;

/** Keeps what it first received, so a refresh neither changes nor removes what a person is reading. */
export function usePreview(id: string, revision: number, source: PreviewSource, actions: CardActions) {
  const [masked, setMasked] = useState(typeof source === "object" ? source.text : undefined);
  const [revealed, setRevealed] = useState<string>();
  const ofThisRevision = (keep: (text: string) => void) => (answer: PreviewText) => {
    if (answer.revision === revision) keep(answer.text);
  };
  const reading = useAction(actions.read, { onSuccess: ofThisRevision(setMasked), onError: () => {} });
  const revealing = useAction(actions.reveal, { onSuccess: ofThisRevision(setRevealed) });

  const load = () => reading.run({ id });
  const loadIfLarge = useEffectEvent(() => source === "large" && load());
  useEffect(() => void loadIfLarge(), []);

  const text = revealed ?? masked;
  return {
    preview: useMemo(() => (text === undefined ? undefined : parseStored<CallPreview>(text)), [text]),
    isAbsent: source === "absent",
    loadError: reading.error,
    load,
    isRevealed: revealed !== undefined,
    isRevealing: revealing.pending,
    toggleReveal: () => (revealed === undefined ? revealing.run({ id }) : setRevealed(undefined)),
  };
}
