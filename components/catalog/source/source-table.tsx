import { Badge } from "@/components/ui/badge";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import type { SourceView, ToolCounts } from "@/lib/catalog/source-views";
import { HealthBadge, ManagedBadge, zoneLabels } from "../labels";
import { sourcePath } from "../paths";

export function SourceTable({ sources }: { sources: SourceView[] }) {
  const head = (
    <>
      <Th>Source</Th>
      <Th className="w-26">Health</Th>
      <Th from="sm" className="w-24">
        Zone
      </Th>
      <Th from="xl">Reaches</Th>
      <Th className="w-16 text-right">Tools</Th>
      <Th from="md" className="w-88 pl-6">
        Needs attention
      </Th>
    </>
  );
  return (
    <Table label="Sources" head={head}>
      {sources.map(({ id, name, managed, health, zone, settings, counts }) => (
        <Tr key={id}>
          <Td className="py-2">
            <RowLink href={sourcePath(id)} className="mr-2">
              {name}
            </RowLink>
            {managed && <ManagedBadge />}
            <div className="mt-1 flex flex-wrap gap-y-1 empty:hidden md:hidden">
              <Attention counts={counts} />
            </div>
          </Td>
          <Td>
            <HealthBadge health={health} kind={settings.kind} />
          </Td>
          <Td from="sm">{zoneLabels[zone].label}</Td>
          <Td from="xl" className="font-mono text-muted text-xs">
            {settings.target}
          </Td>
          <Td className="text-right tabular-nums">{counts.active.toLocaleString("en")}</Td>
          <Td from="md" className="pl-6">
            <Attention counts={counts} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}

function Attention({ counts }: { counts: ToolCounts }) {
  const tones = { quarantined: "warning", unconfirmed: "accent", withheld: "neutral" } as const;
  return (["quarantined", "unconfirmed", "withheld"] as const)
    .filter((need) => counts[need] > 0)
    .map((need) => (
      <Badge key={need} tone={tones[need]} className="mr-1">
        {counts[need].toLocaleString("en")} {need}
      </Badge>
    ));
}
