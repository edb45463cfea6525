import { redirect } from "next/navigation";
import { consolePage } from "@/app/_console/console-page";
import { nextFirstStep } from "@/lib/insights/first-steps";

/** Until a call has passed there is nothing to draw, and the inbox shows the first steps. */
export default consolePage("any role", async ({ context }) =>
  redirect((await nextFirstStep(context)) ? "/approvals" : "/overview"),
);
