"use client";

import { Globe } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { ZONE_COOKIE } from "@/lib/insights/dashboards/ranges";

/** Names the zone that the page was drawn in, and has it drawn again if the browser's is another. */
export function Zone({ zone }: { zone: string }) {
  const router = useRouter();
  useEffect(() => {
    const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const cookie = `${ZONE_COOKIE}=${encodeURIComponent(own)}`;
    if (document.cookie.split("; ").includes(cookie)) return;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
    document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
    if (own !== zone) router.refresh();
  }, [zone, router]);

  return (
    <p className="flex items-center gap-1.5 text-muted text-xs">
      <Globe aria-hidden className="size-3.5" />
      Times in {zone.replaceAll("_", " ")}
    </p>
  );
}
