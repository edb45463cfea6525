import { Search } from "lucide-react";
import { usePathname } from "next/navigation";
import { PauseButton } from "@/components/pauses/pause-buttons";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Kbd } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { AccountMenu, type Person } from "./account-menu";
import { Wordmark } from "./mark";
import type { Screen } from "./screens";
import { useCommandKeys } from "./use-shortcuts";

interface SidebarProps {
  person: Person;
  screens: Screen[];
  pendingApprovals: number;
  pause: Action | undefined;
  /** Opens an overlay, or closes the drawer. */
  show(overlay: "commands" | "help" | undefined): void;
}

export function Sidebar({ person, screens, pendingApprovals, pause, show }: SidebarProps) {
  const section = `/${usePathname().split("/")[1]}`;
  const commandKeys = useCommandKeys();
  return (
    <div className="flex h-full flex-col gap-3 overflow-y-auto p-3">
      <div className="px-2 pt-2 pb-1">
        <Wordmark />
      </div>
      <Button
        onClick={() => show("commands")}
        className="justify-start gap-2.5 border-line px-2 font-normal text-muted"
      >
        <Search aria-hidden />
        Go to…
        <Kbd keys={commandKeys} className="ml-auto max-md:hidden" />
      </Button>
      {/* In a low window only the screens scroll, so that the pause stays within reach. */}
      <nav aria-label="Screens" className="-m-1 flex min-h-24 flex-1 flex-col gap-px overflow-y-auto p-1">
        {screens.map(({ label, href, icon: Icon, opensGroup }) => (
          <Link
            key={href}
            href={href}
            onClick={() => show(undefined)}
            aria-current={href === section ? "page" : undefined}
            className={cn(
              "flex h-10 min-h-7 items-center gap-2.5 rounded-md px-2 font-medium md:h-8 md:min-h-6",
              href === section ? "bg-hover" : "text-muted hover:bg-hover hover:text-ink",
              opensGroup && "not-first:mt-2.5",
            )}
          >
            <Icon aria-hidden className="size-4" strokeWidth={1.75} />
            {label}
            {href === "/approvals" && pendingApprovals > 0 && (
              <span className="ml-auto min-w-5 rounded-full bg-accent px-1.5 text-center text-on-ink text-xs tabular-nums leading-4.5">
                {pendingApprovals}
                <span className="sr-only"> waiting</span>
              </span>
            )}
          </Link>
        ))}
      </nav>
      {pause && (
        <PauseButton
          variant="ghost"
          className="-mb-1 justify-start gap-2.5 px-2"
          setPaused={pause}
          onPaused={() => show(undefined)}
        />
      )}
      <AccountMenu person={person} showHelp={() => show("help")} onLeave={() => show(undefined)} />
    </div>
  );
}
