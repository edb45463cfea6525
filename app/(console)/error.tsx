"use client";

import { PageFailure } from "@/components/shell/page-failure";

export default function ConsoleError({ retry }: { retry(): void }) {
  return <PageFailure message="Something went wrong while it was being drawn." retry={retry} />;
}
