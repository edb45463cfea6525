import { Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { type Actor, may } from "@/lib/core/actor";

export function PolicyHeader({
  actor,
  current,
}: {
  actor: Actor;
  current: "Rules" | "Tester" | "Suggestions" | "Versions";
}) {
  const manages = may(actor, "manage the policy");
  const tabs = [
    { label: "Rules", href: "/policy" },
    ...(manages ? [{ label: "Tester", href: "/policy/test" }] : []),
    { label: "Suggestions", href: "/policy/suggestions" },
    { label: "Versions", href: "/policy/versions" },
  ];
  return (
    <>
      <PageHeader
        title="Policy"
        description="Rules decide by what a call really does. A change holds everywhere within a second."
        actions={
          manages && (
            <ButtonLink href="/policy/new" variant="primary">
              <Plus aria-hidden />
              New rule
            </ButtonLink>
          )
        }
      />
      <Tabs label="Policy" tabs={tabs.map((tab) => ({ ...tab, current: tab.label === current }))} />
    </>
  );
}
