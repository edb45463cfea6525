import { Bell } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { AddChannelDialog } from "@/components/notifications/channel-dialogs";
import { ChannelTable } from "@/components/notifications/channel-table";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { listChannels } from "@/lib/outreach/channel-views";
import { addChannelAction } from "./actions";

export const metadata = { title: "Notifications" };

export default consolePage("manage notifications", async ({ context, actor }) => {
  const channels = await listChannels(context, actor);
  return (
    <>
      <PageHeader
        title="Notifications"
        description="Where people hear of requests, outcomes, quarantined tools and alerts."
        actions={<AddChannelDialog add={addChannelAction} />}
      />
      {channels.length > 0 ? (
        <ChannelTable channels={channels} />
      ) : (
        <EmptyState icon={Bell} title="No channel yet">
          Add Slack, email or a webhook, so that no request waits unseen. Each approver can also turn on
          browser notifications under Your account.
        </EmptyState>
      )}
    </>
  );
});
