import { SearchX } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { InviteDialog } from "@/components/users/invite-dialog";
import { userFilters } from "@/components/users/labels";
import { UserTable } from "@/components/users/user-table";
import { findSsoSettings } from "@/lib/auth/sso-settings";
import { listUsers } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { inviteUserAction } from "./actions";

export const metadata = { title: "Users" };

export default consolePage("see users", async ({ context, actor, query }) => {
  const { search, role, status, cursor } = query;
  const users = await listUsers(context, actor, { search, role, status, cursor });
  const invites = may(actor, "manage users") && (await findSsoSettings(context))?.passwords !== false;
  return (
    <>
      <PageHeader
        title="Users"
        description="The people who can sign in to this console, and what each may do."
        actions={
          <>
            <ButtonLink href="/users/sso">Single sign-on</ButtonLink>
            {invites && <InviteDialog invite={inviteUserAction} />}
          </>
        }
      />
      <FilterBar search={{ name: "search", label: "Search name, email or group" }} filters={userFilters} />
      {users.items.length > 0 ? (
        <UserTable users={users.items} viewerId={actor.id} />
      ) : (
        <EmptyState
          icon={SearchX}
          title="Nobody matches"
          action={<ButtonLink href="/users">Show everyone</ButtonLink>}
        >
          No user fits these filters.
        </EmptyState>
      )}
      <Pagination next={users.next} />
    </>
  );
});
