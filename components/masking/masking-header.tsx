import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";

const tabs = [
  { label: "Settings", href: "/masking" },
  { label: "Built-in types", href: "/masking/types" },
] as const;

export function MaskingHeader({
  current,
  status,
}: {
  current: (typeof tabs)[number]["label"];
  status?: ReactNode;
}) {
  return (
    <>
      <PageHeader
        title="Masking"
        status={status}
        description="Personal data and secrets are masked in what agents receive. A change holds everywhere within a second."
      />
      <Tabs label="Masking" tabs={tabs.map((tab) => ({ ...tab, current: tab.label === current }))} />
    </>
  );
}
