import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Card, Section } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import type { PastedServers } from "@/lib/catalog/import/pasted-servers";
import { sourceForms } from "../forms/source-forms";
import { countOf } from "../labels";
import { setupPath } from "../paths";
import { type AddingProps, NewSourceForm } from "./new-source-form";

/** A form for each pasted server. When none is left open, it goes on to confirm those that connected. */
export function PastedList({
  pasted,
  onBack,
  ...adding
}: AddingProps & { pasted: PastedServers; onBack(): void }) {
  const router = useRouter();
  const list = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(pasted.servers);
  const [ids, setIds] = useState<ReadonlyMap<string, string>>(new Map());
  const connected = pasted.servers.flatMap(({ name }) => ids.get(name) ?? []);
  const next = connected.length > 0 ? setupPath("confirm", connected) : undefined;

  useEffect(() => {
    if (next && open.length === 0) router.push(next);
  }, [next, open, router]);

  function close(name: string, connectedId?: string) {
    setOpen((before) => before.filter((server) => server.name !== name));
    if (connectedId) setIds((before) => new Map(before).set(name, connectedId));
  }

  function connectAll() {
    // Backwards, so that the focus ends on the first field that still needs a value.
    for (const form of [...(list.current?.querySelectorAll("form") ?? [])].reverse()) form.requestSubmit();
  }

  return (
    <Section
      title={`${countOf(open.length, "server")} to connect`}
      description="Check what each one runs or reaches, and choose its zone."
      className="max-w-3xl"
      actions={
        <>
          <Button onClick={onBack}>Back</Button>
          {open.length > 1 && (
            <Button variant="primary" onClick={connectAll}>
              Connect all
            </Button>
          )}
        </>
      }
    >
      {next && (
        <Notice
          tone="success"
          action={
            <ButtonLink size="sm" className="-my-1" href={next}>
              Confirm effects
            </ButtonLink>
          }
        >
          {countOf(connected.length, "source")} connected.
        </Notice>
      )}
      {pasted.skipped.map(({ name, reason }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names can repeat, and the list never changes
        <Notice key={index}>
          Skipped <VisibleText text={name} className="font-medium" />. {reason}
        </Notice>
      ))}
      <div ref={list} className="flex flex-col gap-4">
        {open.map(({ name, settings, notes }) => {
          const form = sourceForms.find(({ fitsDraft }) => fitsDraft(settings));
          return (
            <Card key={name} role="group" aria-label={name} className="flex flex-col gap-4">
              {notes.map((note) => (
                <Notice key={note} tone="warning">
                  {note}
                </Notice>
              ))}
              {form && (
                <NewSourceForm
                  {...adding}
                  form={form}
                  initial={{ name, settings }}
                  onConnected={(id) => close(name, id)}
                  onDiscarded={() => close(name)}
                />
              )}
            </Card>
          );
        })}
      </div>
    </Section>
  );
}
