import { MessagesSquare } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { Playground } from "@/components/playground/playground";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { SCRIPTED } from "@/lib/demo/demo";
import { suggestions } from "@/lib/demo/scripts";
import { listPlaygroundAgents } from "@/lib/playground/setup";

export const metadata = { title: "Playground" };

export default consolePage("try tools", async ({ context, actor, query }) => {
  const { agents, hasProviders } = await listPlaygroundAgents(context, actor);
  const first = agents.find(({ id }) => id === query.agent) ?? agents[0];
  const script = context.demo && { provider: SCRIPTED.provider, suggestions };
  if (first) return <Playground agents={agents} first={first} script={script} />;

  const next = hasProviders
    ? { title: "No agent may use a model yet", href: "/agents", action: "Choose an agent" }
    : { title: "There is no provider yet", href: "/models", action: "Add a provider" };
  return (
    <>
      <PageHeader title="Playground" />
      <EmptyState
        icon={MessagesSquare}
        title={next.title}
        action={
          <ButtonLink variant="primary" href={next.href}>
            {next.action}
          </ButtonLink>
        }
      >
        Add a provider and put one of its models on an agent’s whitelist. You can then chat with that agent
        here, and watch its calls pass the gate.
      </EmptyState>
    </>
  );
});
