import { consolePage } from "@/app/_console/console-page";
import { ContractEditor } from "@/components/models/contracts/contract-editor";
import { PageHeader } from "@/components/ui/page-header";
import { reviewContract } from "@/lib/llm/contracts/review";
import { USUAL_RETRIES } from "@/lib/models/contracts";
import { editorActions } from "../editor-actions";

export const metadata = { title: "New contract" };

const EXAMPLE = {
  type: "object",
  properties: { answer: { type: "string", maxLength: 2000 } },
  required: ["answer"],
  additionalProperties: false,
};

export default consolePage("manage models", async ({ actor }) => {
  const schema = JSON.stringify(EXAMPLE, undefined, 2);
  return (
    <>
      <PageHeader back={{ label: "Contracts", href: "/models/contracts" }} title="New contract" />
      <ContractEditor
        start={{ schema, retries: USUAL_RETRIES, basedOn: 0 }}
        firstReview={await reviewContract(actor, { schema })}
        actions={editorActions}
      />
    </>
  );
});
