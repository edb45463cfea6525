import { redirect } from "next/navigation";
import { showFailure } from "@/app/_console/console-page";
import { currentViewer } from "@/app/_console/viewer";
import { Doorstep } from "@/components/shell/doorstep";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { SsoButton } from "@/components/sign-in/sso-button";
import { needsFirstAdmin } from "@/lib/auth/first-admin";
import { safeReturnPath } from "@/lib/auth/return-path";
import { findSsoSettings } from "@/lib/auth/sso-settings";
import { getContext } from "@/lib/http/shared-context";

export const metadata = { title: "Sign in" };

type Query = Promise<{ next?: unknown; password?: unknown }>;

export default async function SignInPage({ searchParams }: { searchParams: Query }) {
  try {
    const query = await searchParams;
    const returnTo = safeReturnPath(query.next);
    if (await currentViewer()) redirect(returnTo);

    const context = getContext();
    const sso = await findSsoSettings(context);
    if (!sso && (await needsFirstAdmin(context))) {
      return (
        <Doorstep
          title="Gatehouse has no admin yet"
          description="Open the one-time link that Gatehouse printed when it started. Restart it for a new link."
        />
      );
    }
    const hasPasswords = sso?.passwords !== false;
    const footer = context.demo
      ? "The demo has no password. Open the link that it printed, or restart it for a new one."
      : hasPasswords && "Forgot your password? Ask an admin for a reset link.";
    return (
      <Doorstep title="Sign in to Gatehouse" footer={footer}>
        <div className="flex flex-col gap-6">
          {sso && (
            <SsoButton
              variant={hasPasswords ? "secondary" : "primary"}
              siteUrl={context.site.url}
              returnTo={returnTo}
            >
              Continue with {sso.label}
            </SsoButton>
          )}
          {(hasPasswords || query.password !== undefined) && <SignInForm returnTo={returnTo} />}
        </div>
      </Doorstep>
    );
  } catch (error) {
    return showFailure(error);
  }
}
