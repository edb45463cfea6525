import { consolePage } from "@/app/_console/console-page";
import { toShownError } from "@/app/_console/failure";
import { Doorstep } from "@/components/shell/doorstep";
import { Consent } from "@/components/sign-in/consent";
import { askConsent, CONNECTION_DAYS } from "@/lib/oauth/consent";
import { answerConsentAction } from "./actions";

export const metadata = { title: "Connect a client" };

export default consolePage("any role", async ({ context, query, params: _, ...viewer }) => {
  try {
    const request = await askConsent(context, viewer, query);
    return (
      <Doorstep
        title="Let this client act as you?"
        description={`You are signed in as ${viewer.email}.`}
        footer={`It lasts ${CONNECTION_DAYS} days, or until you disconnect it under Your account.`}
      >
        <Consent request={request} answer={answerConsentAction} />
      </Doorstep>
    );
  } catch (error) {
    const { message } = toShownError("Asking for consent", error);
    return <Doorstep title="This client cannot be connected" description={message} />;
  }
});
