import { Description, DescriptionList } from "@/components/ui/description-list";
import type { UserView } from "@/lib/auth/users";
import { Groups, roleLabels } from "./labels";

export function UserFacts({ user }: { user: UserView }) {
  const { label, meaning } = roleLabels[user.role];
  return (
    <DescriptionList>
      <Description term="Name">{user.name}</Description>
      <Description term="Email">{user.email}</Description>
      <Description term="Role">
        {label}
        <span className="block text-muted">{meaning}</span>
      </Description>
      <Description term="Groups">
        <Groups groups={user.groups} />
      </Description>
    </DescriptionList>
  );
}
