import { FileJson, Plus } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { ContractTable } from "@/components/models/contracts/contract-table";
import { ModelsHeader } from "@/components/models/models-header";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { may } from "@/lib/core/actor";
import { listContracts } from "@/lib/models/contract-views";

export const metadata = { title: "Contracts" };

export default consolePage("see the catalog", async ({ context, actor }) => {
  const contracts = await listContracts(context, actor);
  const add = may(actor, "manage models") && (
    <ButtonLink href="/models/contracts/new" variant="primary">
      <Plus aria-hidden />
      New contract
    </ButtonLink>
  );
  return (
    <>
      <ModelsHeader current="Contracts" actions={add} />
      {contracts.length > 0 ? (
        <ContractTable contracts={contracts} />
      ) : (
        <EmptyState icon={FileJson} title="No contract yet">
          A contract is a JSON Schema that a model’s reply must fit. Bind one to an agent, or name it in a
          request’s header.
        </EmptyState>
      )}
    </>
  );
});
