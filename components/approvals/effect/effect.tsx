import type { ReactNode } from "react";
import { Section } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import type { NoPreview, Preview } from "@/lib/connectors/preview";
import { EnforcementLine } from "./enforcement";
import { FileEffect } from "./file-effect";
import { HttpEffect } from "./http-effect";
import { SqlEffect } from "./sql-effect";

type Previewed = Exclude<Preview, NoPreview>;

export function Effect({ effect, actions }: { effect: Previewed; actions: ReactNode }) {
  const { kind, enforcement, notes } = effect;
  return (
    <Section title={kind === "http" ? "The exact request" : "Effect"} actions={actions}>
      <div className="divide-y overflow-hidden rounded-lg border">
        {kind === "sql" && <SqlEffect effect={effect} />}
        {kind === "file" && <FileEffect effect={effect} />}
        {kind === "http" && <HttpEffect effect={effect} />}
        {notes.map((note) => (
          <p key={note} className="wrap-anywhere px-3 py-2 text-warning">
            <VisibleText text={note} />
          </p>
        ))}
        <EnforcementLine state={enforcement.enforced ? "enforced" : "not enforced"}>
          <VisibleText text={enforcement.enforced ? guaranteeOf(effect) : enforcement.why} />
        </EnforcementLine>
      </div>
    </Section>
  );
}

function guaranteeOf({ kind }: Previewed): string {
  return kind === "sql"
    ? "If it would touch other rows by the time it runs, it is rolled back and you are asked again."
    : "If the file or folder changes before it runs, nothing is done and you are asked again.";
}
