import { RowLink } from "@/components/ui/table";
import { templates } from "@/lib/policy/builder/templates";

export function TemplateGrid() {
  return (
    <ul aria-label="Templates" className="grid gap-2 sm:grid-cols-2 xl:grid-cols-3">
      {templates.map(({ title, rule }) => (
        <li key={rule.name} className="relative rounded-lg border px-3 py-2.5 hover:bg-subtle">
          <RowLink href={`/policy/new?template=${rule.name}`}>{title}</RowLink>
          <p className="text-muted text-xs">{rule.description}</p>
        </li>
      ))}
    </ul>
  );
}
