import { redirect } from "next/navigation";
import { showFailure } from "@/app/_console/console-page";
import { currentViewer } from "@/app/_console/viewer";
import { Doorstep } from "@/components/shell/doorstep";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { needsFirstAdmin } from "@/lib/auth/first-admin";
import { safeReturnPath } from "@/lib/auth/return-path";
import { getContext } from "@/lib/http/shared-context";

export const metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: { searchParams: Promise<{ next?: unknown }> }) {
  try {
    const returnTo = safeReturnPath((await searchParams).next);
    if (await currentViewer()) redirect(returnTo);

    if (await needsFirstAdmin(getContext())) {
      return (
        <Doorstep
          title="Gatehouse has no admin yet"
          description="Open the one-time link that Gatehouse printed when it started. Restart it for a new link."
        />
      );
    }
    const footer = getContext().demo
      ? "The demo has no password. Open the link that it printed, or restart it for a new one."
      : "Forgot your password? Ask an admin for a reset link.";
    return (
      <Doorstep title="Sign in to Gatehouse" footer={footer}>
        <SignInForm returnTo={returnTo} />
      </Doorstep>
    );
  } catch (error) {
    return showFailure(error);
  }
}
