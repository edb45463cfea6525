"use client";

import { History } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogClose } from "@/components/ui/dialog";
import { FormActions } from "@/components/ui/form";
import type { PendingChange } from "@/lib/replay/requests";
import type { Report } from "@/lib/replay/schemas";
import { RangeSelect, Underway } from "./parts";
import { ReplayReport } from "./report";
import { useLongWork } from "./use-long-work";

/** Shows what a change would have done to recorded calls. It starts by itself, and stops when it is hidden. */
export function ReplayPanel({ change }: { change: PendingChange }) {
  const [last, setLast] = useState("7d");
  const [isStopped, setStopped] = useState(false);
  return (
    <section aria-label="Replay" className="flex min-h-44 flex-col gap-3">
      <div className="flex items-center justify-between gap-3">
        <h3 className="font-medium">Over recorded calls</h3>
        <RangeSelect
          last={last}
          onChange={(chosen) => {
            setLast(chosen);
            setStopped(false);
          }}
        />
      </div>
      {isStopped ? (
        <Button className="self-start" onClick={() => setStopped(false)}>
          Replay again
        </Button>
      ) : (
        <Running change={change} last={last} onStop={() => setStopped(true)} />
      )}
    </section>
  );
}

function Running({ change, last, onStop }: { change: PendingChange; last: string; onStop(): void }) {
  const work = useLongWork<Report>("/api/console/replay", { change, last });
  return work.result ? <ReplayReport report={work.result} /> : <Underway work={work} onStop={onStop} />;
}

/** For the rule editor. `isReady` shows the draft's mistakes, if it has any. */
export function ReplayDraft({ change, isReady }: { change: PendingChange; isReady(): Promise<boolean> }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={async () => setOpen(await isReady())}>
        <History aria-hidden />
        Replay
      </Button>
      <Dialog
        wide
        title="Replay this rule"
        description="Recorded calls are judged again with it in force, even if it is in shadow. Nothing runs or is saved."
        open={isOpen}
        onOpenChange={setOpen}
      >
        <div className="flex flex-col gap-4">
          <ReplayPanel change={change} />
          <FormActions>
            <DialogClose>Back to the rule</DialogClose>
          </FormActions>
        </div>
      </Dialog>
    </>
  );
}
