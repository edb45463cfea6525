import { Cpu } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { ModelsHeader } from "@/components/models/models-header";
import { AddProviderDialog } from "@/components/models/provider-dialogs";
import { ProviderTable } from "@/components/models/provider-table";
import { EmptyState } from "@/components/ui/empty-state";
import { may } from "@/lib/core/actor";
import { listProviders } from "@/lib/models/provider-views";
import { addProviderAction } from "./actions";

export const metadata = { title: "Models" };

export default consolePage("see the catalog", async ({ context, actor }) => {
  const providers = await listProviders(context, actor);
  return (
    <>
      <ModelsHeader
        current="Providers"
        actions={may(actor, "manage models") && <AddProviderDialog add={addProviderAction} />}
      />
      {providers.length > 0 ? (
        <ProviderTable providers={providers} />
      ) : (
        <EmptyState icon={Cpu} title="No provider yet">
          Add OpenAI, Anthropic or a compatible server. Gatehouse keeps its key, and an application changes
          only its base URL and key.
        </EmptyState>
      )}
    </>
  );
});
