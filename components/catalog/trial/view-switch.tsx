import { Button } from "@/components/ui/button";

interface ViewSwitchProps<View> {
  label: string;
  views: readonly View[];
  current: View;
  onChange(view: View): void;
}

export function ViewSwitch<View extends string>({ label, views, current, onChange }: ViewSwitchProps<View>) {
  return (
    <fieldset aria-label={label} className="flex gap-0.5">
      {views.map((view) => (
        <Button
          key={view}
          variant="ghost"
          size="sm"
          aria-pressed={view === current}
          className="aria-pressed:bg-hover aria-pressed:text-ink"
          onClick={() => onChange(view)}
        >
          {view}
        </Button>
      ))}
    </fieldset>
  );
}
