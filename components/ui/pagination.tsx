"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { ButtonLink } from "./button";

/** Takes a `Page`'s `next`, and keeps it in the URL as `cursor`. The browser's Back button goes back a page. */
export function Pagination({ next }: { next: string | null }) {
  const pathname = usePathname();
  const query = useSearchParams();
  if (!next && !query.has("cursor")) return null;

  function pageAt(cursor: string | null): string {
    const changed = new URLSearchParams(query);
    if (cursor) changed.set("cursor", cursor);
    else changed.delete("cursor");
    return `${pathname}?${changed}`;
  }

  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {query.has("cursor") && <ButtonLink href={pageAt(null)}>First page</ButtonLink>}
      {next && <ButtonLink href={pageAt(next)}>Next page</ButtonLink>}
    </nav>
  );
}
