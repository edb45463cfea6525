import { Bot } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { GrantForm } from "@/components/catalog/add/grant-form";
import { SetupSteps } from "@/components/catalog/add/setup-steps";
import { setupPath, sourcePath, waitingIn } from "@/components/catalog/paths";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { listAgentReach } from "@/lib/catalog/onboarding";
import { getSource } from "@/lib/catalog/source-views";
import { grantSourceAction } from "../../../actions";

export const metadata = { title: "Grant a source" };

export default consolePage<{ id: string }>("manage agents", async ({ context, actor, params, query }) => {
  const { id, name, settings } = await getSource(context, actor, params.id);
  const agents = await listAgentReach(context, actor, id);
  const waiting = waitingIn(query.then);

  return (
    <>
      <PageHeader
        back={{ label: name, href: sourcePath(id) }}
        title={`Grant ${name} to an agent`}
        description="An agent can call only the tools that it has been granted. Its own page has finer choices."
        actions={settings.kind !== "client" && <SetupSteps current="Grant" />}
      />
      {agents.length > 0 ? (
        <GrantForm sourceId={id} agents={agents} grant={grantSourceAction} />
      ) : (
        <EmptyState
          icon={Bot}
          title="No agents yet"
          action={
            <ButtonLink variant="primary" href="/agents">
              Create an agent
            </ButtonLink>
          }
        >
          An agent is the token that an MCP client connects with.
        </EmptyState>
      )}
      <ButtonLink
        className="w-fit"
        href={waiting.length > 0 ? setupPath("confirm", waiting) : sourcePath(id)}
      >
        {waiting.length > 0 ? "Next source" : "Done"}
      </ButtonLink>
    </>
  );
});
