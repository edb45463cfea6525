"use client";

import { Button } from "@/components/ui/button";
import { Checkbox, Field, Textarea } from "@/components/ui/field";
import { type Fault, isRemoved, type Overlay, type Place, STRICT_MODES } from "@/lib/catalog/overlay/overlay";
import { clearing, isWithin, narrowingAt, type Patch, patched } from "@/lib/catalog/overlay/places";
import { VENDORS } from "@/lib/catalog/overlay/strict-modes";
import type { OverlayView } from "@/lib/catalog/overlay/views";
import { ArgumentItem } from "./argument-item";
import { Faults } from "./faults";

interface OverlayFormProps {
  view: OverlayView;
  overlay: Overlay;
  faults: Fault[];
  /** Without it, the form is read-only. */
  onChange?(overlay: Overlay): void;
}

export function OverlayForm({ view, overlay, faults, onChange }: OverlayFormProps) {
  const change = (place: Place, patch: Patch) => onChange?.(patched(overlay, place, patch));
  const cleared = (place: Place) => clearing(narrowingAt(overlay, place));

  const removed = view.rows.filter(({ place }) => isRemoved(narrowingAt(overlay, place)));
  const rows = view.rows.filter(
    (row) => !removed.some((outer) => outer !== row && isWithin(row.place, outer.place)),
  );
  const rowOf = ({ place }: Fault) =>
    rows.findLast((row) => isWithin(place, row.place) && place[row.place.length] !== "properties");
  const strays = faults.filter((fault) => !rowOf(fault));
  const unknown = strays.filter(({ place }) => place.at(-2) === "properties");
  const modes = overlay.simplifyFor ?? [];

  return (
    <div className="flex flex-col gap-3">
      <Faults faults={strays} />
      {onChange && unknown.length > 0 && (
        <Button
          size="sm"
          className="self-start"
          onClick={() =>
            onChange(unknown.reduce((rest, { place }) => patched(rest, place, cleared(place)), overlay))
          }
        >
          Drop the settings of unknown arguments
        </Button>
      )}
      <fieldset disabled={!onChange} className="flex min-w-0 flex-col gap-3">
        <Field label="Description for agents">
          <Textarea
            rows={2}
            value={overlay.description ?? ""}
            placeholder={view.description}
            onChange={(event) => change([], { description: event.target.value || undefined })}
          />
        </Field>
        <div className="flex flex-wrap gap-x-5 gap-y-2">
          <Checkbox
            label="No other arguments"
            checked={overlay.closed ?? false}
            onChange={(event) => change([], { closed: event.target.checked || undefined })}
          />
          {STRICT_MODES.map((mode) => (
            <Checkbox
              key={mode}
              label={`Simplify for ${VENDORS[mode]}'s strict mode`}
              checked={modes.includes(mode)}
              onChange={({ target }) => {
                const chosen = STRICT_MODES.filter((other) =>
                  other === mode ? target.checked : modes.includes(other),
                );
                change([], { simplifyFor: chosen.length > 0 ? chosen : undefined });
              }}
            />
          ))}
        </div>
      </fieldset>
      <ul aria-label="Arguments" className="divide-y rounded-lg border empty:hidden">
        {rows.map((row) => (
          <ArgumentItem
            key={JSON.stringify(row.place)}
            row={row}
            narrowing={narrowingAt(overlay, row.place)}
            faults={faults.filter((fault) => rowOf(fault) === row)}
            readOnly={!onChange}
            onChange={(patch) => change(row.place, patch)}
            onReplace={(patch) => change(row.place, { ...cleared(row.place), ...patch })}
          />
        ))}
      </ul>
    </div>
  );
}
