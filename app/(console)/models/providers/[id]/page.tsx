import { consolePage } from "@/app/_console/console-page";
import { RemoveDialog } from "@/components/agents/remove-dialog";
import { ManagedBadge } from "@/components/catalog/labels";
import { ClientSnippets } from "@/components/models/client-snippets";
import { EditProviderDialog } from "@/components/models/provider-dialogs";
import { ProviderFacts } from "@/components/models/provider-facts";
import { ProviderTest } from "@/components/models/provider-test";
import { PageHeader } from "@/components/ui/page-header";
import { may } from "@/lib/core/actor";
import { getProvider } from "@/lib/models/provider-views";
import { removeProviderAction, testProviderAction, updateProviderAction } from "../../actions";

export const metadata = { title: "Provider" };

export default consolePage<{ id: string }>("see the catalog", async ({ context, actor, params }) => {
  const provider = await getProvider(context, actor, params.id);
  const manages = may(actor, "manage models");
  return (
    <>
      <PageHeader
        back={{ label: "Models", href: "/models" }}
        title={provider.name}
        status={provider.managed && <ManagedBadge />}
        actions={
          manages &&
          !provider.managed && (
            <>
              <EditProviderDialog provider={provider} update={updateProviderAction} />
              <RemoveDialog what="provider" target={provider} remove={removeProviderAction}>
                Its key is erased, agents lose its models, and calls to its base URL are refused.
              </RemoveDialog>
            </>
          )
        }
      />
      <div className="flex max-w-3xl flex-col gap-8">
        <ProviderFacts provider={provider} />
        {manages && <ProviderTest id={provider.id} test={testProviderAction} />}
        <ClientSnippets title="Client" siteUrl={context.site.url} provider={provider} />
      </div>
    </>
  );
});
