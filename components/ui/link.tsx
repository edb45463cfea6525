"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps } from "react";
import { createPortal } from "react-dom";

/** Every page reads live data, so nothing is prefetched. A slow page shows a progress bar instead. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>) {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <LinkProgress />
    </NextLink>
  );
}

function LinkProgress() {
  return useLinkStatus().pending && <ProgressBar />;
}

export function ProgressBar() {
  return createPortal(
    <div aria-hidden className="fixed inset-x-0 top-0 z-60 h-0.5 origin-left animate-progress bg-accent" />,
    document.body,
  );
}
