import { showFailure } from "@/app/_console/console-page";
import { currentViewer } from "@/app/_console/viewer";
import { EnterDemo } from "@/components/demo/enter-demo";
import { notFound } from "@/lib/core/errors";
import { getContext } from "@/lib/http/shared-context";

export const metadata = { title: "Demo" };

export default async function EnterDemoPage() {
  try {
    const viewer = await currentViewer();
    if (!getContext().demo) throw notFound("demo");
    return <EnterDemo signedIn={viewer !== undefined} />;
  } catch (error) {
    return showFailure(error);
  }
}
