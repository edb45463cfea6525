import { Code } from "@/components/ui/code";
import { Description, DescriptionList } from "@/components/ui/description-list";
import type { ChannelView } from "@/lib/outreach/channel-views";
import { eventLabels, kindLabels } from "./labels";

export function ChannelFacts({ channel, clicksUrl }: { channel: ChannelView; clicksUrl: string }) {
  const { kind, destination, events, groups, shown } = channel;
  return (
    <DescriptionList>
      <Description term="Kind">{kindLabels[kind]}</Description>
      <Description term="Sends to">{destination}</Description>
      {shown.host && <Description term="Mail server">{shown.host}</Description>}
      <Description term="Events">{events.map((type) => eventLabels[type]).join(", ")}</Description>
      <Description term="Approver groups">{groups.join(", ") || "All"}</Description>
      {kind === "slack" && (
        <Description term="Request URL">
          <Code>{clicksUrl}</Code>
          <p className="text-muted text-xs">
            The buttons work once this is set under Interactivity in the Slack app.
          </p>
        </Description>
      )}
    </DescriptionList>
  );
}
