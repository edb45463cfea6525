import { Command } from "cmdk";
import { CircleUser, Keyboard, LogOut, type LucideIcon, Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { Scrim, useReturnFocus } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import type { Screen } from "./screens";
import { signOutAndLeave } from "./sign-out";
import { chooseTheme } from "./theme";
import { themeOptions } from "./theme-options";

interface CommandMenuProps {
  open: boolean;
  onOpenChange(open: boolean): void;
  screens: Screen[];
  go(href: string): void;
  showHelp(): void;
}

interface Entry {
  label: string;
  icon: LucideIcon;
  keys?: string;
  run(): void;
}

export function CommandMenu({ open, onOpenChange, screens, go, showHelp }: CommandMenuProps) {
  const returnFocus = useReturnFocus();
  const entries: Entry[] = [
    ...screens.map(({ label, icon, key, href }) => ({
      label,
      icon,
      keys: `g ${key}`,
      run: () => go(href),
    })),
    { label: "Your account", icon: CircleUser, run: () => go("/account") },
    ...themeOptions.map(({ theme, label, icon }) => ({ label, icon, run: () => chooseTheme(theme) })),
    { label: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: showHelp },
    { label: "Sign out", icon: LogOut, run: signOutAndLeave },
  ];

  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Portal>
        <Scrim />
        <Dialog.Content
          {...returnFocus}
          aria-describedby={undefined}
          className="overlay fixed inset-x-3 top-[12dvh] mx-auto max-w-lg overflow-hidden"
        >
          <Dialog.Title className="sr-only">Command menu</Dialog.Title>
          <Command label="Screen or command" loop vimBindings={false}>
            <div className="flex items-center gap-2.5 border-b px-3.5">
              <Search aria-hidden className="size-4 text-muted" />
              <Command.Input
                placeholder="Go to a screen or run a command…"
                className="h-11 flex-1 pointer-coarse:text-base outline-none placeholder:text-muted"
              />
            </div>
            <Command.Empty className="pt-8 pb-5 text-center text-muted">Nothing matches.</Command.Empty>
            <Command.List className="max-h-[70dvh] overflow-y-auto p-1.5">
              {entries.map(({ label, icon: Icon, keys, run }) => (
                <Command.Item
                  key={label}
                  value={label}
                  onSelect={() => {
                    onOpenChange(false);
                    run();
                  }}
                  className="flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 data-[selected=true]:bg-hover"
                >
                  <Icon aria-hidden className="size-4 text-muted" strokeWidth={1.75} />
                  {label}
                  {keys && <Kbd keys={keys} className="ml-auto max-md:hidden" />}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
