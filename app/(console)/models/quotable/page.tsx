import { consolePage } from "@/app/_console/console-page";
import { ModelsHeader } from "@/components/models/models-header";
import { QuotableForm } from "@/components/models/quotable-form";
import { may } from "@/lib/core/actor";
import { getQuotable } from "@/lib/models/quotable";
import { saveQuotableAction } from "../actions";

export const metadata = { title: "Quotable" };

export default consolePage("see the catalog", async ({ context, actor }) => {
  const { lists, managed } = await getQuotable(context, actor);
  const save = may(actor, "manage models") && !managed ? saveQuotableAction : undefined;
  return (
    <>
      <ModelsHeader current="Quotable" />
      <QuotableForm key={JSON.stringify(lists)} lists={lists} managed={managed} save={save} />
    </>
  );
});
