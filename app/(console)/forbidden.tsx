import { ShieldX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function Forbidden() {
  return (
    <EmptyState
      icon={ShieldX}
      heading="h1"
      title="Your role may not see this page"
      action={<ButtonLink href="/account">See your role</ButtonLink>}
    >
      If you need it, ask an admin to change your role.
    </EmptyState>
  );
}
