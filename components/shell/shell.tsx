"use client";

import { Menu as MenuIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useState, useTransition } from "react";
import { Announcer } from "@/components/notifications/browser/announcer";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Scrim } from "@/components/ui/dialog";
import { Link, ProgressBar } from "@/components/ui/link";
import type { Person } from "./account-menu";
import { CommandMenu } from "./command-menu";
import { LiveUpdates } from "./live-updates";
import { Wordmark } from "./mark";
import { screensFor } from "./screens";
import { ShortcutHelp } from "./shortcut-help";
import { Sidebar } from "./sidebar";
import { useShortcuts } from "./use-shortcuts";

type Overlay = "drawer" | "commands" | "help";

interface ShellProps {
  person: Person;
  pendingApprovals: number;
  /** Only for those who may pause everything, and while it runs. */
  pause: Action | undefined;
  children: ReactNode;
}

export function Shell({ person, pendingApprovals, pause, children }: ShellProps) {
  const [overlay, show] = useState<Overlay>();
  const screens = screensFor(person.role);
  const router = useRouter();
  const [navigating, startNavigation] = useTransition();
  const go = (href: string) => startNavigation(() => router.push(href));
  useShortcuts({ screens, show, go });

  const control = (which: Overlay) => ({
    open: overlay === which,
    onOpenChange: (open: boolean) => show(open ? which : undefined),
  });
  const sidebar = (
    <Sidebar
      person={person}
      screens={screens}
      pendingApprovals={pendingApprovals}
      pause={pause}
      show={show}
    />
  );

  return (
    <div className="flex min-h-[calc(100dvh-var(--banner))] max-md:flex-col">
      <a
        href="#content"
        className="overlay fixed top-2 left-2 z-40 not-focus:-translate-y-20 px-3 py-2 font-medium"
      >
        Skip to content
      </a>
      <aside className="sticky top-(--banner) h-[calc(100dvh-var(--banner))] w-56 shrink-0 max-md:hidden">
        {sidebar}
      </aside>
      <header className="sticky top-(--banner) z-20 flex h-12 items-center gap-2 border-b bg-canvas px-2 md:hidden">
        <Dialog.Root {...control("drawer")}>
          <Dialog.Trigger asChild>
            <Button
              variant="ghost"
              size="icon"
              aria-label="Open the menu"
              className="size-9 [&_svg]:size-4.5"
            >
              <MenuIcon aria-hidden />
            </Button>
          </Dialog.Trigger>
          <Dialog.Portal>
            <Scrim />
            <Dialog.Content
              aria-describedby={undefined}
              className="fixed inset-y-0 left-0 z-50 w-64 border-r bg-canvas"
            >
              <Dialog.Title className="sr-only">Menu</Dialog.Title>
              {sidebar}
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
        <Wordmark />
        {pendingApprovals > 0 && (
          <Link
            href="/approvals"
            className="mr-2 ml-auto rounded-full bg-accent-soft px-2.5 py-1 font-medium text-accent text-xs"
          >
            {pendingApprovals} waiting
          </Link>
        )}
      </header>
      <main id="content" tabIndex={-1} className="isolate min-w-0 flex-1 bg-surface outline-none md:border-l">
        <div className="mx-auto flex max-w-7xl flex-col gap-5 p-4 pb-16 md:px-8 md:pt-6">{children}</div>
      </main>
      {navigating && <ProgressBar />}
      <LiveUpdates />
      <Announcer />
      <CommandMenu {...control("commands")} screens={screens} go={go} showHelp={() => show("help")} />
      <ShortcutHelp {...control("help")} screens={screens} />
    </div>
  );
}
