import { FileQuestionMark } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  return (
    <EmptyState
      icon={FileQuestionMark}
      heading="h1"
      title="Not found"
      action={<ButtonLink href="/approvals">Go to Approvals</ButtonLink>}
    >
      It does not exist, was removed, or is not yours to see.
    </EmptyState>
  );
}
