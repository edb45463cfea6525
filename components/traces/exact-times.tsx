"use client";

import { CalendarRange, X } from "lucide-react";
import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogClose } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { FormActions } from "@/components/ui/form";
import { AbsoluteTime } from "@/components/ui/time";
import { MINUTE } from "@/lib/core/clock";

const BOUNDS = [
  { name: "since", label: "From" },
  { name: "until", label: "Until" },
];

/** Keeps a fixed stretch of time in the URL, as `since` and `until`. It replaces a relative `range`. */
export function ExactTimes() {
  const router = useRouter();
  const pathname = usePathname();
  const query = useSearchParams();
  const [open, setOpen] = useState(false);
  const chosen = BOUNDS.filter(({ name }) => query.get(name));

  function go(times: FormData) {
    const changed = new URLSearchParams(query);
    for (const name of ["cursor", "range", "since", "until"]) changed.delete(name);
    for (const [name, time] of times) if (time) changed.set(name, new Date(String(time)).toISOString());
    router.replace(`${pathname}?${changed}`);
    setOpen(false);
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    go(new FormData(event.currentTarget));
  }

  const trigger = (
    <Button>
      <CalendarRange aria-hidden /> Exact times
    </Button>
  );
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Dialog
        title="Exact times"
        description="In your own time zone. Either may be left empty."
        trigger={trigger}
        open={open}
        onOpenChange={setOpen}
      >
        <form onSubmit={submit} className="flex flex-col gap-4">
          {BOUNDS.map(({ name, label }) => (
            <Field key={name} name={name} label={label}>
              <Input
                type="datetime-local"
                min="1970-01-02T00:00"
                max="9999-01-01T00:00"
                defaultValue={toLocalInput(query.get(name))}
              />
            </Field>
          ))}
          <FormActions>
            <DialogClose />
            <Button type="submit" variant="primary">
              Apply
            </Button>
          </FormActions>
        </form>
      </Dialog>
      {chosen.map(({ name, label }) => (
        <span key={name} className="text-muted">
          {label} <AbsoluteTime at={query.get(name) ?? ""} />
        </span>
      ))}
      {chosen.length > 0 && (
        <Button
          variant="ghost"
          size="icon"
          aria-label="Clear the exact times"
          onClick={() => go(new FormData())}
        >
          <X aria-hidden />
        </Button>
      )}
    </div>
  );
}

function toLocalInput(time: string | null): string {
  if (!time) return "";
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}
