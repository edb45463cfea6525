import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Link } from "./link";

/** Columns keep their width and cut off what does not fit, so rows stay even and nothing scrolls sideways. */
export function Table({ label, head, children }: { label: string; head: ReactNode; children: ReactNode }) {
  return (
    <div className="overflow-hidden rounded-lg border">
      <table aria-label={label} className="w-full table-fixed text-left">
        <thead className="bg-subtle text-muted text-xs">
          <tr className="h-8">{head}</tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

const hiddenBelow = { sm: "max-sm:hidden", md: "max-md:hidden", lg: "max-lg:hidden", xl: "max-xl:hidden" };

/** Give a column's `Th` and its `Td`s the same `from`: narrower screens leave the column out. */
type Column = { from?: keyof typeof hiddenBelow };

/** Set a width with `className`. Columns without one share what is left. */
export function Th({ from, className, ...props }: ComponentProps<"th"> & Column) {
  return (
    <th
      scope="col"
      {...props}
      className={cn("relative truncate px-3 font-medium", from && hiddenBelow[from], className)}
    />
  );
}

export function Tr({ className, ...props }: ComponentProps<"tr">) {
  return (
    <tr
      {...props}
      className={cn(
        "relative h-10 border-t focus-within:bg-subtle has-data-row-link:hover:bg-subtle",
        className,
      )}
    />
  );
}

export function Td({ from, className, ...props }: ComponentProps<"td"> & Column) {
  return (
    <td
      {...props}
      className={cn(
        "truncate px-3 [&_:is(button,select,a:not([data-row-link]))]:relative [&_:is(button,select,a:not([data-row-link]))]:z-10",
        from && hiddenBelow[from],
        className,
      )}
    />
  );
}

/** A real link that covers its row (the nearest positioned ancestor). `j` and `k` move between them. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>) {
  return (
    <Link
      data-row-link
      {...props}
      className={cn(
        "scroll-my-20 font-medium outline-none after:absolute after:inset-0 after:rounded-md after:-outline-offset-2 focus-visible:after:outline-2 focus-visible:after:outline-accent focus-visible:after:outline-solid",
        className,
      )}
    />
  );
}
