import type { ReactNode } from "react";
import type { PageRequest } from "@/app/_console/console-page";
import { AccessForm } from "@/components/models/access-form";
import { ClientSnippets } from "@/components/models/client-snippets";
import type { AgentView } from "@/lib/agents/agent-views";
import { getModelAccess } from "@/lib/models/access-view";
import { setModelAccessAction } from "../../models/actions";

export async function modelsTab(
  { context, actor }: PageRequest<object>,
  { id, managed }: AgentView,
): Promise<ReactNode> {
  const access = await getModelAccess(context, actor, id);
  const save = access.choices && !managed ? setModelAccessAction : undefined;
  return (
    <div className="flex max-w-3xl flex-col gap-8">
      <AccessForm key={JSON.stringify(access)} agentId={id} access={access} managed={managed} save={save} />
      {access.providers.map((provider) => (
        <ClientSnippets
          key={provider.name}
          title={`Calling ${provider.name}`}
          siteUrl={context.site.url}
          provider={provider}
        />
      ))}
    </div>
  );
}
