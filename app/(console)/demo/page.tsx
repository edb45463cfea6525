import { consolePage } from "@/app/_console/console-page";
import { Channel } from "@/components/demo/channel";
import { Guide } from "@/components/demo/guide";
import { PageHeader } from "@/components/ui/page-header";
import { notFound } from "@/lib/core/errors";
import { CHANNELS, COMPANY } from "@/lib/demo/demo";
import { findOpeningScene } from "@/lib/demo/opening-scene";

export const metadata = { title: "Demo" };

export default consolePage("any role", async ({ context, actor }) => {
  if (!context.demo) throw notFound("demo");
  const messages = context.demo.messages();
  return (
    <>
      <PageHeader
        title={COMPANY}
        description="An invented company. Its agent, support-bot, reaches a customer database, a document folder and this chat, all through the gate."
      />
      <Guide scene={await findOpeningScene(context, actor)} />
      <div className="grid items-start gap-6 md:grid-cols-2">
        {CHANNELS.map((channel) => (
          <Channel
            key={channel.name}
            {...channel}
            messages={messages.filter((message) => message.channel === channel.name)}
          />
        ))}
      </div>
    </>
  );
});
