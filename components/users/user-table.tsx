import { Avatar } from "@/components/ui/avatar";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { UserView } from "@/lib/auth/users";
import { Groups, roleLabels, UserStatusBadge } from "./labels";

export function UserTable({ users, viewerId }: { users: UserView[]; viewerId: string }) {
  const head = (
    <>
      <Th>Name</Th>
      <Th from="sm">Email</Th>
      <Th className="w-21 sm:w-28">Role</Th>
      <Th from="lg">Groups</Th>
      <Th className="w-33">Status</Th>
      <Th from="xl" className="w-28 text-right">
        Added
      </Th>
    </>
  );
  return (
    <Table label="Users" head={head}>
      {users.map((user) => (
        <Tr key={user.id}>
          <Td>
            <span className="mr-2.5 max-sm:hidden">
              <Avatar name={user.name} />
            </span>
            <RowLink href={`/users/${user.id}`}>{user.name}</RowLink>
            {user.id === viewerId && <span className="text-muted max-sm:hidden"> (you)</span>}
          </Td>
          <Td from="sm" className="text-muted">
            {user.email}
          </Td>
          <Td>{roleLabels[user.role].label}</Td>
          <Td from="lg">
            <Groups groups={user.groups} />
          </Td>
          <Td>
            <UserStatusBadge status={user.status} />
          </Td>
          <Td from="xl" className="text-right text-muted">
            <RelativeTime at={user.createdAt} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
