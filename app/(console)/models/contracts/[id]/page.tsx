import { consolePage } from "@/app/_console/console-page";
import { RemoveDialog } from "@/components/agents/remove-dialog";
import { ManagedBadge } from "@/components/catalog/labels";
import { ContractEditor } from "@/components/models/contracts/contract-editor";
import { ContractHistory } from "@/components/models/contracts/contract-history";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { nameActors } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { reviewContract } from "@/lib/llm/contracts/review";
import { CONTRACT_HEADER } from "@/lib/llm/contracts/select";
import { getContract } from "@/lib/models/contract-views";
import { removeContractAction } from "../../actions";
import { editorActions } from "../editor-actions";

export const metadata = { title: "Contract" };

export default consolePage<{ id: string }>("see the catalog", async ({ context, actor, params, query }) => {
  const contract = await getContract(context, actor, params.id, query.version);
  const { name, retries, version, shown, history, agents } = contract;
  const edits = may(actor, "manage models") && !contract.managed;
  return (
    <>
      <PageHeader
        back={{ label: "Contracts", href: "/models/contracts" }}
        title={name}
        status={
          <>
            <Badge>Version {shown.version}</Badge>
            {contract.managed && <ManagedBadge />}
          </>
        }
        description={
          <>
            {agents.length > 0
              ? `It binds ${agents.map((agent) => agent.name).join(", ")}. `
              : "Bind it under Models on an agent’s page. "}
            A request chooses it with <Code>{`${CONTRACT_HEADER}: ${name}@${shown.version}`}</Code>, or by its
            name alone for the latest version.
          </>
        }
        actions={
          edits && (
            <RemoveDialog what="contract" target={{ id: contract.id, name }} remove={removeContractAction}>
              All its versions are erased, and requests that name it are refused.
            </RemoveDialog>
          )
        }
      />
      {shown.version < version && (
        <Notice>
          The latest version is {version}.{edits && " Saving this one brings it back as a new version."}
        </Notice>
      )}
      <ContractEditor
        key={edits ? query.version : shown.version}
        start={{ name, schema: shown.text, retries, basedOn: version }}
        firstReview={await reviewContract(actor, { schema: shown.text })}
        actions={editorActions}
        readOnly={!edits}
      />
      <ContractHistory
        contract={contract}
        nameOf={
          await nameActors(
            context,
            history.map(({ actorId }) => actorId),
          )
        }
      />
    </>
  );
});
