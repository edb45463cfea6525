export function Avatar({ name }: { name: string }) {
  const initials = name.split(/\s+/, 2).map(([first]) => first);
  return (
    <span
      aria-hidden
      data-initials={initials.join("")}
      className="inline-flex size-6 shrink-0 align-middle items-center justify-center rounded-full bg-accent-soft font-semibold text-[10px] text-accent uppercase before:content-[attr(data-initials)]"
    />
  );
}
