import { consolePage } from "@/app/_console/console-page";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { SsoForm } from "@/components/users/sso-form";
import { may } from "@/lib/core/actor";
import { viewSso } from "@/lib/sso/manage";
import { CALLBACK_PATH } from "@/lib/sso/provider";
import { removeSsoAction, saveSsoAction } from "../actions";

export const metadata = { title: "Single sign-on" };

export default consolePage("see users", async ({ context, actor }) => {
  const view = await viewSso(context, actor);
  const edits = may(actor, "manage users") && !view.managed;
  return (
    <div className="flex max-w-3xl flex-col gap-6">
      <PageHeader
        back={{ label: "Users", href: "/users" }}
        title="Single sign-on"
        description="People sign in at your OpenID Connect provider, and their groups there decide what they may do here."
        actions={
          edits &&
          view.settings && (
            <ConfirmDialog
              trigger={<Button>Turn off</Button>}
              title="Turn single sign-on off?"
              description="These settings are deleted. People who have no password can no longer sign in."
              submit="Turn off"
              action={removeSsoAction}
              success="Single sign-on is off"
            />
          )
        }
      />
      {view.managed && <Notice>The configuration file sets this, so it is changed there.</Notice>}
      <Section title="Redirect URI" description="Register it at the provider, for a web application.">
        <CodeBlock text={context.site.url + CALLBACK_PATH} label="redirect URI" />
      </Section>
      <SsoForm key={JSON.stringify(view.settings)} view={view} save={edits ? saveSsoAction : undefined} />
    </div>
  );
});
