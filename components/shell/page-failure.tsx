"use client";

import { TriangleAlert } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

interface PageFailureProps {
  message: string;
  /** The URL's query is at fault, so trying again would not help. */
  badAddress?: boolean;
  retry?(): void;
}

export function PageFailure({ message, badAddress, retry }: PageFailureProps) {
  const router = useRouter();
  const pathname = usePathname();
  const action = badAddress ? (
    <ButtonLink href={pathname}>Clear the filters</ButtonLink>
  ) : (
    <Button onClick={() => (retry ?? router.refresh)()}>Try again</Button>
  );
  return (
    // Before sign-in there is no frame around it, so it makes its own margins.
    <div className="[body>&]:mx-auto [body>&]:max-w-xl [body>&]:p-6">
      <EmptyState icon={TriangleAlert} heading="h1" title="This page could not be shown" action={action}>
        {message}
      </EmptyState>
    </div>
  );
}
