import { Send } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { ManagedBadge } from "@/components/catalog/labels";
import { EditChannelDialog, RemoveChannelDialog } from "@/components/notifications/channel-dialogs";
import { ChannelFacts } from "@/components/notifications/channel-facts";
import { canRetry, DeliveryTable } from "@/components/notifications/delivery-table";
import { statusFilter } from "@/components/notifications/labels";
import { ActionButton } from "@/components/ui/action-button";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { Card, Section } from "@/components/ui/section";
import { getChannel, listDeliveries } from "@/lib/outreach/channel-views";
import { SLACK_CLICKS_PATH } from "@/lib/outreach/paths";
import { removeChannelAction, retryDeliveriesAction, sendTestAction, updateChannelAction } from "../actions";

export const metadata = { title: "Channel" };

export default consolePage<{ id: string }>(
  "manage notifications",
  async ({ context, actor, params: { id }, query }) => {
    const channel = await getChannel(context, actor, id);
    const deliveries = await listDeliveries(context, actor, id, {
      status: query.status,
      cursor: query.cursor,
      limit: 50,
    });
    return (
      <div className="flex max-w-4xl flex-col gap-6">
        <PageHeader
          back={{ label: "Notifications", href: "/notifications" }}
          title={channel.name}
          status={channel.managed && <ManagedBadge />}
          actions={
            <>
              <ActionButton action={sendTestAction} values={{ id }}>
                Send a test
              </ActionButton>
              {!channel.managed && (
                <>
                  <EditChannelDialog channel={channel} update={updateChannelAction} />
                  <RemoveChannelDialog channel={channel} remove={removeChannelAction} />
                </>
              )}
            </>
          }
        />
        <Card>
          <ChannelFacts channel={channel} clicksUrl={context.site.url + SLACK_CLICKS_PATH} />
        </Card>
        <Section
          title="Deliveries"
          description="Retried for a day, and listed for two weeks."
          actions={
            <>
              {deliveries.items.filter(canRetry).length > 1 && (
                <ActionButton action={retryDeliveriesAction} values={{ id }}>
                  Retry all
                </ActionButton>
              )}
              <FilterBar filters={[statusFilter]} />
            </>
          }
        >
          {deliveries.items.length > 0 ? (
            <DeliveryTable channelId={id} deliveries={deliveries.items} retry={retryDeliveriesAction} />
          ) : (
            <EmptyState icon={Send} title={query.status ? "None has this status" : "Nothing sent yet"} />
          )}
          <Pagination next={deliveries.next} />
        </Section>
      </div>
    );
  },
);
