import { cn } from "./cn";

/** `keys` are separated by spaces, as in "g a". */
export function Kbd({ keys, className }: { keys: string; className?: string }) {
  return (
    <span className={cn("inline-flex gap-0.5", className)}>
      {keys.split(" ").map((key) => (
        <kbd
          key={key}
          className="min-w-4.5 rounded border bg-subtle px-1 text-center font-normal font-sans text-[11px] text-muted leading-4"
        >
          {key}
        </kbd>
      ))}
    </span>
  );
}
