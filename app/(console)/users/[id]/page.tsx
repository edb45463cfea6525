import { consolePage } from "@/app/_console/console-page";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Card, Section } from "@/components/ui/section";
import { ApiTokenTable, ConnectionTable } from "@/components/users/credential-table";
import { DisableButton } from "@/components/users/disable-button";
import { UserStatusBadge } from "@/components/users/labels";
import { ResetDialog } from "@/components/users/reset-dialog";
import { SessionTable } from "@/components/users/session-table";
import { UserFacts } from "@/components/users/user-facts";
import { UserForm } from "@/components/users/user-form";
import { listAgentChoices } from "@/lib/agents/agent-views";
import { listApiTokens } from "@/lib/auth/api-tokens";
import { listConnections } from "@/lib/auth/connections";
import { listSessions } from "@/lib/auth/sessions";
import { getUser } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { endConnectionAction, revokeApiTokenAction } from "../../account/actions";
import {
  endSessionAction,
  resetPasswordAction,
  setUserDisabledAction,
  signOutEverywhereAction,
  unlinkUserAction,
  updateUserAction,
} from "../actions";

export const metadata = { title: "User" };

export default consolePage<{ id: string }>("see users", async ({ context, actor, sessionId, params }) => {
  const user = await getUser(context, actor, params.id);
  const sessions = await listSessions(context, actor, user.id);
  const connections = await listConnections(context, actor, user.id);
  const tokens = await listApiTokens(context, actor, user.id);
  const manages = may(actor, "manage users");
  const teams = manages ? (await listAgentChoices(context, actor)).teams : [];
  return (
    <div className="flex max-w-3xl flex-col gap-6">
      <PageHeader
        back={{ label: "Users", href: "/users" }}
        title={user.name}
        status={<UserStatusBadge status={user.status} />}
        description={user.email}
        actions={
          manages && (
            <>
              {user.status !== "disabled" && (
                <ResetDialog user={user} isSelf={user.id === actor.id} reset={resetPasswordAction} />
              )}
              <DisableButton user={user} setDisabled={setUserDisabledAction} />
            </>
          )
        }
      />
      {user.status === "pending" && (
        <Notice tone="warning">They cannot sign in until they open their link and choose a password.</Notice>
      )}
      {user.isLinked && (
        <Notice
          action={
            manages && (
              <ConfirmDialog
                trigger={<Button size="sm">Unlink</Button>}
                title={`Unlink ${user.name} from the identity provider?`}
                description="Their password, sessions, API tokens, personal agent and accounts at sources end, and their other agents are left with no owner. Whoever next signs in with this verified address gets the account."
                submit="Unlink"
                action={unlinkUserAction}
                values={{ id: user.id }}
                success="Unlinked"
              />
            )
          }
        >
          Single sign-on sets their name, role, groups and team again at each sign-in.
        </Notice>
      )}
      <Section title="Profile">
        <Card>
          {manages ? (
            <UserForm user={user} teams={teams} update={updateUserAction} />
          ) : (
            <UserFacts user={user} />
          )}
        </Card>
      </Section>
      <Section title="Connected clients">
        <ConnectionTable connections={connections} end={manages ? endConnectionAction : undefined} />
      </Section>
      <Section title="API tokens">
        <ApiTokenTable tokens={tokens} end={manages ? revokeApiTokenAction : undefined} />
      </Section>
      <Section
        title="Sessions"
        actions={
          manages &&
          sessions.length > 0 && (
            <ConfirmDialog
              trigger={<Button size="sm">Sign out everywhere</Button>}
              title={`Sign ${user.name} out everywhere?`}
              description="Every session ends at once. Their password still works."
              submit="Sign out everywhere"
              action={signOutEverywhereAction}
              values={{ id: user.id }}
              success="Signed out everywhere"
            />
          )
        }
      >
        <SessionTable
          sessions={sessions}
          currentId={sessionId}
          end={manages ? endSessionAction : undefined}
        />
      </Section>
    </div>
  );
});
