"use client";

import { Tabs } from "@/components/ui/tabs";
import { sourceForms } from "../forms/source-forms";

const ways = [{ id: "preset", label: "Preset" }, ...sourceForms, { id: "paste", label: "Paste" }];

export function WayTabs({ current }: { current: string }) {
  const tabs = ways.map(({ id, label }) => ({
    label,
    href: `/catalog/new?from=${id}`,
    current: id === current,
  }));
  // They wrap, since on a phone the current one could otherwise be out of sight.
  return (
    <div className="*:flex-wrap *:gap-y-0 max-sm:*:gap-x-3.5">
      <Tabs label="Ways to add a source" tabs={tabs} />
    </div>
  );
}
