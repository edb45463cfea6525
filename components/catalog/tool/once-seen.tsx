"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";

/** The page updates live, so a definition could change just before a click. Its buttons then wait for a second look. */
export function OnceSeen({ pin, children }: { pin: string | null; children: ReactNode }) {
  const [seen, setSeen] = useState(pin);
  if (seen === pin) return children;
  return (
    <Button variant="danger" onClick={() => setSeen(pin)}>
      It changed again. Review it afresh
    </Button>
  );
}
