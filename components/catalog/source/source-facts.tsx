import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Card, Section } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import type { SourceDetail } from "@/lib/catalog/source-views";
import { contentLabels, zoneLabels } from "../labels";

export function SourceFacts({
  source,
  presetTitle,
  children,
}: {
  source: SourceDetail;
  presetTitle: string | undefined;
  /** A second column. */
  children: ReactNode;
}) {
  const { settings, zone, content } = source;
  const isReached = settings.kind !== "client";
  const storedNames = [...settings.envNames, ...settings.headerNames];
  return (
    <div className="grid items-start gap-6 lg:grid-cols-2">
      <Section title="Settings">
        <Card>
          <DescriptionList>
            {isReached ? (
              <Description term="Reaches">
                <Code>{settings.target}</Code> <span className="text-muted">({settings.transport})</span>
              </Description>
            ) : (
              <Description term="Runs">In its callers, once the gate has cleared a call</Description>
            )}
            {storedNames.length > 0 && (
              <Description term="Stored values">{storedNames.join(", ")}</Description>
            )}
            <Description term="Zone">
              {zoneLabels[zone].label}. <span className="text-muted">{zoneLabels[zone].meaning}</span>
            </Description>
            <Description term="Content">
              {contentLabels[content].label}.{" "}
              <span className="text-muted">{contentLabels[content].meaning}</span>
            </Description>
            {isReached && (
              <>
                <Description term="Preset">{presetTitle ?? "None"}</Description>
                <Description term="Agents see">
                  <Code>{source.prefixed ? `${source.name}__tool` : "tool"}</Code>
                </Description>
                <Description term="Checked">
                  {source.checkedAt ? <RelativeTime at={source.checkedAt} /> : "Not yet"}
                </Description>
              </>
            )}
          </DescriptionList>
        </Card>
      </Section>
      {children}
    </div>
  );
}

export function RecentErrors({ faults }: Pick<SourceDetail, "faults">) {
  return (
    <Section title="Recent errors">
      <Card>
        {faults.length === 0 && <p className="text-muted">None.</p>}
        <DescriptionList>
          {faults.map(({ id, message, at }) => (
            <Description key={id} term={<RelativeTime at={at} />}>
              {message}
            </Description>
          ))}
        </DescriptionList>
      </Card>
    </Section>
  );
}
