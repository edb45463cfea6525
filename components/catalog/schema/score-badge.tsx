import { Badge } from "@/components/ui/badge";

export function ScoreBadge({ score }: { score: number }) {
  return (
    <Badge tone={score >= 90 ? "success" : score >= 50 ? "neutral" : "warning"} className="tabular-nums">
      <span className="sr-only">Score </span>
      {score}
    </Badge>
  );
}
