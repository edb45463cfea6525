import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { VisibleText } from "@/components/ui/visible-text";

export function SampleReply({ schema, trySample }: { schema: string; trySample: Action<string | null> }) {
  const [reply, setReply] = useState("");
  const [tried, setTried] = useState<{ schema: string; reply: string; retry: string | null }>();
  const { run, pending } = useAction(trySample, { onSuccess: (retry) => setTried({ schema, reply, retry }) });
  const retry = tried?.schema === schema && tried.reply === reply ? tried.retry : undefined;

  return (
    <Section title="Try a sample">
      <Field label="A model’s reply">
        <Textarea
          value={reply}
          onChange={({ target }) => setReply(target.value)}
          spellCheck={false}
          className="font-mono text-xs"
        />
      </Field>
      <Button pending={pending} onClick={() => run({ schema, reply })} className="w-fit">
        Check reply
      </Button>
      {retry === null && <Notice tone="success" title="It fits" />}
      {retry && (
        <Notice tone="warning" title="It is rejected, and the model is told only this">
          <VisibleText text={retry} multiline />
        </Notice>
      )}
    </Section>
  );
}
