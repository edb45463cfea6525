import { Badge } from "@/components/ui/badge";
import { Checkbox } from "@/components/ui/field";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import type { Scored } from "@/lib/catalog/lint/scores";
import type { ToolView } from "@/lib/catalog/tool-views";
import { EffectBadge, effectLabels, kindLabels, originLabels, StateBadge } from "../labels";
import { toolPath } from "../paths";
import { ScoreBadge } from "../schema/score-badge";
import { ToolDescription } from "./tool-description";

interface Selection {
  has(tool: ToolView): boolean;
  set(tools: ToolView[], selected: boolean): void;
}

export function ToolTable({ tools, selection }: { tools: (ToolView & Scored)[]; selection?: Selection }) {
  const hasScores = tools.some(({ score }) => score !== undefined);
  const head = (
    <>
      {selection && (
        <Th className="w-9 pr-0">
          <Checkbox
            aria-label="Select all on this page"
            checked={tools.every(selection.has)}
            onChange={(event) => selection.set(tools, event.target.checked)}
          />
        </Th>
      )}
      <Th>Name</Th>
      {hasScores && (
        <Th from="sm" className="w-20">
          Schema
        </Th>
      )}
      <Th className="w-32">Effect</Th>
      <Th from="md" className="w-1/3">
        Why
      </Th>
    </>
  );
  return (
    <Table label="Tools" head={head}>
      {tools.map((tool) => (
        <Tr key={tool.id} className="h-12">
          {selection && (
            <Td className="pr-0">
              <Checkbox
                aria-label={`Select ${tool.name}`}
                checked={selection.has(tool)}
                onChange={(event) => selection.set([tool], event.target.checked)}
              />
            </Td>
          )}
          <Td className="py-1">
            <RowLink
              href={toolPath(tool.id)}
              className="wrap-anywhere mr-2 whitespace-normal font-mono text-xs"
            >
              {tool.name}
            </RowLink>
            {tool.kind !== "tool" && <Badge>{kindLabels[tool.kind].label}</Badge>}
            {tool.planted && tool.planted.status !== "dismissed" && (
              <Badge tone="danger">Planted instructions</Badge>
            )}
            <ToolDescription text={tool.description} />
          </Td>
          {hasScores && <Td from="sm">{tool.score !== undefined && <ScoreBadge score={tool.score} />}</Td>}
          <Td>
            {tool.status === "active" ? (
              <EffectBadge effect={tool.effect} />
            ) : (
              <StateBadge state={tool.status} />
            )}
          </Td>
          <Td from="md" className="text-muted text-xs">
            <Why tool={tool} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}

function Why({ tool }: { tool: ToolView }) {
  const { status, suggestion } = tool;
  if (status === "withheld")
    return <span className="line-clamp-2 whitespace-normal">{tool.withheldReason}</span>;
  if (status === "missing") return "The source no longer offers it";
  if (status !== "active")
    return tool.pin ? "Changed since it was accepted" : "New since the source was added";
  if (!suggestion) return originLabels[tool.effectFrom];
  return (
    <>
      {originLabels[tool.effectFrom]}.{" "}
      <span className="font-medium text-ink">Suggested: {effectLabels[suggestion.effect].label}</span>
      <div className="truncate">{suggestion.reason}</div>
    </>
  );
}
