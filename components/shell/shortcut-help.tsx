import { Dialog } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import type { Screen } from "./screens";
import { useCommandKeys } from "./use-shortcuts";

interface ShortcutHelpProps {
  open: boolean;
  onOpenChange(open: boolean): void;
  screens: Screen[];
}

export function ShortcutHelp({ screens, ...control }: ShortcutHelpProps) {
  const shortcuts = [
    { label: "Open the command menu", keys: useCommandKeys() },
    { label: "Search this list", keys: "/" },
    { label: "Next row", keys: "j" },
    { label: "Previous row", keys: "k" },
    { label: "Open the row", keys: "Enter" },
    { label: "On a request: go to the decision", keys: "d" },
    { label: "On a request: edit its arguments", keys: "e" },
    { label: "After deciding: next request", keys: "n" },
    ...screens.map(({ label, key }) => ({ label: `Go to ${label}`, keys: `g ${key}` })),
    { label: "Show this help", keys: "?" },
  ];
  return (
    <Dialog title="Keyboard shortcuts" {...control}>
      <dl className="flex flex-col gap-2">
        {shortcuts.map(({ label, keys }) => (
          <div key={label} className="flex justify-between">
            <dt>{label}</dt>
            <dd>
              <Kbd keys={keys} />
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
