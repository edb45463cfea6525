import { consolePage } from "@/app/_console/console-page";
import { OwnAccounts } from "@/components/catalog/accounts/own-accounts";
import { BrowserNotificationSwitch } from "@/components/notifications/browser/switch";
import { SsoButton } from "@/components/sign-in/sso-button";
import { CodeBlock } from "@/components/ui/code";
import { PageHeader } from "@/components/ui/page-header";
import { Card, Section } from "@/components/ui/section";
import { ApiTokenDialog } from "@/components/users/api-token-dialog";
import { ApiTokenTable, ConnectionTable } from "@/components/users/credential-table";
import { PasswordForm } from "@/components/users/password-form";
import { SessionTable } from "@/components/users/session-table";
import { UserFacts } from "@/components/users/user-facts";
import { listApiTokens } from "@/lib/auth/api-tokens";
import { listConnections } from "@/lib/auth/connections";
import { mcpUrl } from "@/lib/auth/mcp-resource";
import { scopesOpenTo } from "@/lib/auth/scopes";
import { listSessions } from "@/lib/auth/sessions";
import { findSsoSettings } from "@/lib/auth/sso-settings";
import { getUser } from "@/lib/auth/users";
import { listOwnAccounts } from "@/lib/catalog/accounts/manage";
import { endSessionAction } from "../users/actions";
import {
  changePasswordAction,
  connectAccountAction,
  createApiTokenAction,
  disconnectAccountAction,
  endConnectionAction,
  revokeApiTokenAction,
} from "./actions";

export const metadata = { title: "Your account" };

export default consolePage("any role", async ({ context, actor, sessionId }) => {
  const user = await getUser(context, actor, actor.id);
  const sessions = await listSessions(context, actor, actor.id);
  const connections = await listConnections(context, actor, actor.id);
  const tokens = await listApiTokens(context, actor, actor.id);
  const accounts = await listOwnAccounts(context, actor);
  const sso = await findSsoSettings(context);
  const personalTools = user.teamId
    ? "your team’s tools"
    : "only the tools that an admin grants it, since you are in no team";
  return (
    <div className="flex max-w-3xl flex-col gap-6">
      <PageHeader
        title="Your account"
        description={`${user.isLinked ? "Single sign-on" : "An admin"} sets your name, role, groups and team.`}
        actions={
          sso &&
          !user.isLinked && (
            <SsoButton siteUrl={context.site.url} returnTo="/account">
              Link to {sso.label}
            </SsoButton>
          )
        }
      />
      <Card>
        <UserFacts user={user} />
      </Card>
      <Section
        title="Connected clients"
        description={`Give an MCP client this URL and sign in. It then acts as your personal agent, with ${personalTools}.`}
      >
        <CodeBlock text={mcpUrl(context.site)} label="MCP URL" />
        <ConnectionTable connections={connections} end={endConnectionAction} />
      </Section>
      <OwnAccounts
        accounts={accounts}
        actions={{ connect: connectAccountAction, disconnect: disconnectAccountAction }}
      />
      <Section title="Browser notifications" description="For each new request that you may decide.">
        <BrowserNotificationSwitch />
      </Section>
      {user.hasPassword && (
        <Section title="Password" description="Changing it ends your other sessions.">
          <Card>
            <PasswordForm email={user.email} change={changePasswordAction} />
          </Card>
        </Section>
      )}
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
