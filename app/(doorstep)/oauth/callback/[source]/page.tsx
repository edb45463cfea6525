import { redirect } from "next/navigation";
import { consolePage } from "@/app/_console/console-page";
import { toShownError } from "@/app/_console/failure";
import { sourcePath } from "@/components/catalog/paths";
import { Doorstep } from "@/components/shell/doorstep";
import { ButtonLink } from "@/components/ui/button";
import { finishSignIn } from "@/lib/catalog/accounts/sign-in";

export const metadata = { title: "Connect an account" };

export default consolePage<{ source: string }>("any role", async ({ context, query, params, ...viewer }) => {
  try {
    const { sourceId, personal } = await finishSignIn(context, viewer, { ...query, source: params.source });
    redirect(personal ? "/account#sources" : sourcePath(sourceId));
  } catch (error) {
    const { message } = toShownError("Connecting an account", error);
    return (
      <Doorstep
        title="The account was not connected"
        description={message}
        footer={<ButtonLink href="/">Back to Gatehouse</ButtonLink>}
      />
    );
  }
});
