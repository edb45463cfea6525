import type { CSSProperties } from "react";
import { Toaster } from "sonner";

const colours = {
  "--normal-bg": "var(--color-raised)",
  "--normal-text": "var(--color-ink)",
  "--normal-border": "var(--color-line-strong)",
  fontFamily: "inherit",
  // An open dialog switches pointer events off for the rest of the page.
  pointerEvents: "auto",
} as CSSProperties;

export function Toasts() {
  return <Toaster position="bottom-right" style={colours} />;
}
