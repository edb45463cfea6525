"use client";

import { Doorstep } from "@/components/shell/doorstep";
import { Button } from "@/components/ui/button";

export default function RootError({ retry }: { retry(): void }) {
  return (
    <Doorstep title="Something went wrong" description="Gatehouse could not show this page.">
      <Button onClick={() => retry()} className="w-full">
        Try again
      </Button>
    </Doorstep>
  );
}
