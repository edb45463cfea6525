import { consolePage } from "@/app/_console/console-page";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Card, Section } from "@/components/ui/section";
import { ApiTokenTable } from "@/components/users/credential-table";
import { DisableButton } from "@/components/users/disable-button";
import { UserStatusBadge } from "@/components/users/labels";
import { ResetDialog } from "@/components/users/reset-dialog";
import { SessionTable } from "@/components/users/session-table";
import { UserFacts } from "@/components/users/user-facts";
import { UserForm } from "@/components/users/user-form";
import { listApiTokens } from "@/lib/auth/api-tokens";
import { listSessions } from "@/lib/auth/sessions";
import { getUser } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { revokeApiTokenAction } from "../../account/actions";
import {
  endSessionAction,
  resetPasswordAction,
  setUserDisabledAction,
  signOutEverywhereAction,
  updateUserAction,
} from "../actions";

export const metadata = { title: "User" };

export default consolePage<{ id: string }>("see users", async ({ context, actor, sessionId, params }) => {
  const user = await getUser(context, actor, params.id);
  const sessions = await listSessions(context, actor, user.id);
  const tokens = await listApiTokens(context, actor, user.id);
  const manages = may(actor, "manage users");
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
      <Section title="Profile">
        <Card>
          {manages ? <UserForm user={user} update={updateUserAction} /> : <UserFacts user={user} />}
        </Card>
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
