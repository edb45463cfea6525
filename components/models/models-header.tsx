import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";

const tabs = [
  { label: "Providers", href: "/models" },
  { label: "Contracts", href: "/models/contracts" },
  { label: "System prompts", href: "/models/prompts" },
  { label: "Quotable", href: "/models/quotable" },
] as const;

export function ModelsHeader({
  current,
  actions,
}: {
  current: (typeof tabs)[number]["label"];
  actions?: ReactNode;
}) {
  return (
    <>
      <PageHeader
        title="Models"
        description="Applications call their models through Gatehouse, which guards what goes in and what comes out."
        actions={actions}
      />
      <Tabs label="Models" tabs={tabs.map((tab) => ({ ...tab, current: tab.label === current }))} />
    </>
  );
}
