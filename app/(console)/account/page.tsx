import { consolePage } from "@/app/_console/console-page";
import { BrowserNotificationSwitch } from "@/components/notifications/browser/switch";
import { PageHeader } from "@/components/ui/page-header";
import { Card, Section } from "@/components/ui/section";
import { ApiTokenDialog } from "@/components/users/api-token-dialog";
import { ApiTokenTable } from "@/components/users/credential-table";
import { PasswordForm } from "@/components/users/password-form";
import { SessionTable } from "@/components/users/session-table";
import { UserFacts } from "@/components/users/user-facts";
import { listApiTokens } from "@/lib/auth/api-tokens";
import { scopesOpenTo } from "@/lib/auth/scopes";
import { listSessions } from "@/lib/auth/sessions";
import { getUser } from "@/lib/auth/users";
import { endSessionAction } from "../users/actions";
import { changePasswordAction, createApiTokenAction, revokeApiTokenAction } from "./actions";

export const metadata = { title: "Your account" };

export default consolePage("any role", async ({ context, actor, sessionId }) => {
  const user = await getUser(context, actor, actor.id);
  const sessions = await listSessions(context, actor, actor.id);
  const tokens = await listApiTokens(context, actor, actor.id);
  return (
    <div className="flex max-w-3xl flex-col gap-6">
      <PageHeader title="Your account" description="An admin sets your name, role and groups." />
      <Card>
        <UserFacts user={user} />
      </Card>
      <Section title="Browser notifications" description="For each new request that you may decide.">
        <BrowserNotificationSwitch />
      </Section>
      <Section title="Password" description="Changing it ends your other sessions.">
        <Card>
          <PasswordForm email={user.email} change={changePasswordAction} />
        </Card>
      </Section>
      <Section
        title="API tokens"
        description="For scripts that use the admin API as you."
        actions={<ApiTokenDialog offered={scopesOpenTo(actor)} create={createApiTokenAction} />}
      >
        <ApiTokenTable tokens={tokens} end={revokeApiTokenAction} />
      </Section>
      <Section title="Sessions" description="Where you are signed in.">
        <SessionTable sessions={sessions} currentId={sessionId} end={endSessionAction} />
      </Section>
    </div>
  );
});
