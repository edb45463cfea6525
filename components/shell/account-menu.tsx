import { ChevronsUpDown, CircleUser, Keyboard, LogOut } from "lucide-react";
import { Avatar } from "@/components/ui/avatar";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { Menu, MenuChoice, MenuChoices, MenuItem, MenuSeparator } from "@/components/ui/menu";
import type { Role } from "@/lib/core/actor";
import { signOutAndLeave } from "./sign-out";
import { chooseTheme, currentTheme, toTheme } from "./theme";
import { themeOptions } from "./theme-options";

export interface Person {
  name: string;
  role: Role;
}

interface AccountMenuProps {
  person: Person;
  showHelp(): void;
  onLeave(): void;
}

export function AccountMenu({ person, showHelp, onLeave }: AccountMenuProps) {
  const trigger = (
    <Button variant="ghost" className="h-11 w-full justify-start gap-2.5 px-2 text-left">
      <Avatar name={person.name} />
      <span className="sr-only">Account menu:</span>
      <span className="min-w-0 flex-1">
        <span className="block truncate text-ink leading-4">{person.name}</span>
        <span className="block font-normal text-xs capitalize">{person.role}</span>
      </span>
      <ChevronsUpDown aria-hidden />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuItem asChild onSelect={onLeave}>
        <Link href="/account">
          <CircleUser aria-hidden />
          Your account
        </Link>
      </MenuItem>
      <MenuItem onSelect={showHelp}>
        <Keyboard aria-hidden />
        Keyboard shortcuts
        <Kbd keys="?" className="ml-auto" />
      </MenuItem>
      <MenuSeparator />
      <ThemeChoices />
      <MenuSeparator />
      <MenuItem onSelect={signOutAndLeave}>
        <LogOut aria-hidden />
        Sign out
      </MenuItem>
    </Menu>
  );
}

/** Mounted each time the menu opens, so it can read the theme from the page. */
function ThemeChoices() {
  return (
    <MenuChoices value={currentTheme()} onValueChange={(value) => chooseTheme(toTheme(value))}>
      {themeOptions.map(({ theme, label, icon: Icon }) => (
        <MenuChoice key={theme} value={theme}>
          <Icon aria-hidden />
          {label}
        </MenuChoice>
      ))}
    </MenuChoices>
  );
}
