import { useEffect, useEffectEvent, useRef } from "react";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { Screen } from "./screens";

const SECOND_KEY_WITHIN_MS = 1500;
const TAKES_KEYS =
  "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=menu]";

export function useCommandKeys(): string {
  return useHydrated() && /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ K" : "Ctrl K";
}

interface Shortcuts {
  screens: Screen[];
  show(overlay: "commands" | "help"): void;
  go(href: string): void;
}

export function useShortcuts({ screens, show, go }: Shortcuts): void {
  const pressedGAt = useRef(Number.NEGATIVE_INFINITY);

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const shortcut = event.defaultPrevented || event.isComposing ? undefined : findShortcut(event);
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });

  function findShortcut({ key, target, timeStamp, ctrlKey, metaKey, altKey }: KeyboardEvent) {
    if ((ctrlKey || metaKey) && key === "k") return () => show("commands");
    if (ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(TAKES_KEYS)))
      return undefined;

    const followsG = timeStamp - pressedGAt.current < SECOND_KEY_WITHIN_MS;
    pressedGAt.current = key === "g" ? timeStamp : Number.NEGATIVE_INFINITY;
    const screen = followsG && screens.find((candidate) => candidate.key === key);
    if (screen) return () => go(screen.href);

    const search = document.querySelector<HTMLElement>("main input[type=search]");
    if (key === "/" && search) return () => search.focus();
    if (key === "?") return () => show("help");
    if (key === "j") return () => moveBetweenRows(1);
    if (key === "k") return () => moveBetweenRows(-1);

    const controls = document.querySelectorAll<HTMLElement>("main [aria-keyshortcuts]");
    const control = [...controls].find((each) => each.getAttribute("aria-keyshortcuts") === key);
    return control && !followsG ? () => activate(control) : undefined;
  }

  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}

function activate(control: HTMLElement): void {
  control.focus();
  control.click();
}

/** Moves the real focus, so Enter opens the row and a screen reader follows. */
function moveBetweenRows(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("main [data-row-link]")];
  const current = links.findIndex((link) =>
    (link.closest("tr, li") ?? link).contains(document.activeElement),
  );
  links[current === -1 ? 0 : current + step]?.focus();
}
