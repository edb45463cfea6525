import { FlaskConical } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { PolicyHeader } from "@/components/policy/policy-header";
import { Tester } from "@/components/policy/tester/tester";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/section";
import { listScopeNames } from "@/lib/policy/views";
import { testerActions } from "../editor-actions";

export const metadata = { title: "Policy tester" };

export default consolePage("manage the policy", async ({ context, actor }) => {
  const { agents, tools } = await listScopeNames(context, actor);
  const next =
    tools.length === 0
      ? { href: "/catalog/new", label: "Add a source" }
      : { href: "/agents", label: "Create an agent" };
  return (
    <>
      <PolicyHeader actor={actor} current="Tester" />
      {agents.length > 0 && tools.length > 0 ? (
        <Section
          title="Test a call"
          description="The gate judges it as it would a real one, and asks any decision point. Nothing runs, and nothing is recorded or spent."
        >
          <Tester agents={agents} tools={tools} actions={testerActions} className="lg:grid-cols-2" />
        </Section>
      ) : (
        <EmptyState
          icon={FlaskConical}
          title="Nothing to test yet"
          action={<ButtonLink href={next.href}>{next.label}</ButtonLink>}
        >
          A sample call needs a tool, and an agent to call it.
        </EmptyState>
      )}
    </>
  );
});
