import { ScrollText } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogClose } from "@/components/ui/dialog";
import { Textarea } from "@/components/ui/field";
import { DEFAULT_PROMPT, LONGEST_PROMPT } from "@/lib/playground/defaults";

export function PromptDialog({ prompt, onChange }: { prompt: string; onChange(prompt: string): void }) {
  const isEdited = prompt !== DEFAULT_PROMPT;
  return (
    <Dialog
      wide
      title="System prompt"
      description="It applies from your next message, and lasts until you leave this page."
      trigger={
        <Button>
          <ScrollText aria-hidden />
          System prompt
          {isEdited && <span className="font-normal text-muted">edited</span>}
        </Button>
      }
    >
      <Textarea
        aria-label="System prompt"
        rows={16}
        maxLength={LONGEST_PROMPT}
        value={prompt}
        onChange={({ target }) => onChange(target.value)}
      />
      <div className="mt-4 flex justify-end gap-2">
        <Button variant="ghost" disabled={!isEdited} onClick={() => onChange(DEFAULT_PROMPT)}>
          Restore the default
        </Button>
        <DialogClose>Done</DialogClose>
      </div>
    </Dialog>
  );
}
