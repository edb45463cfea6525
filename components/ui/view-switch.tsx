import { Button } from "./button";

interface ViewSwitchProps<View> {
  label: string;
  views: readonly View[];
  current: View;
  onChange(view: NoInfer<View>): void;
}

/** Switches between views of the same thing, where the choice is too slight for the URL. */
export function ViewSwitch<View extends string>({ label, views, current, onChange }: ViewSwitchProps<View>) {
  return (
    <fieldset aria-label={label} className="flex gap-0.5 rounded-lg bg-subtle p-0.5">
      {views.map((view) => (
        <Button
          key={view}
          variant={view === current ? "secondary" : "ghost"}
          size="sm"
          aria-pressed={view === current}
          onClick={() => onChange(view)}
        >
          {view}
        </Button>
      ))}
    </fieldset>
  );
}
