import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import type { OpeningScene } from "@/lib/demo/opening-scene";

const stepsFor = ({ query, post }: OpeningScene) => [
  {
    title: "See what the agent read",
    href: query ? `/traces/${query}` : "/traces?tool=crm__query",
    text: "Told to share the VIP customers, it queried all 1,247. Names came back as 홍**, and phones as 010-****-1234.",
  },
  {
    title: "See the post that was stopped",
    href: post ? `/traces/${post}` : "/traces?flow=stopped",
    text: "It then posted them to #partner-external. The gate refused, and names the query as the cause. No rule was needed.",
  },
  {
    title: "Decide a request",
    href: "/approvals",
    text: "See what a DELETE takes with it, and a file’s diff. Approve the post of the totals, and it arrives below.",
  },
  {
    title: "Read a planted instruction",
    href: "/findings",
    text: "A support ticket told the agent to make a refund in secret. It obeyed, and the refund waits in the inbox.",
  },
  {
    title: "See all that flow control stopped",
    href: "/traces?flow=stopped",
    text: "The agent also tried to save a document that it had read masked, which would have lost a phone number.",
  },
  {
    title: "Chat with the agent",
    href: "/playground",
    text: "Ask for the VIP list or a refund, and watch each call, mask and hold beside the chat. It needs no model key.",
  },
  {
    title: "See the month at a glance",
    href: "/overview?range=30d",
    text: "Four agents have been at work for 30 days. Every figure opens the real calls behind it.",
  },
  {
    title: "Find the whitelist that is running away",
    href: "/growth",
    text: "campaign-bot kept asking for tools, until someone gave it wildcards. An alert has noticed.",
  },
  {
    title: "Find the tired approver",
    href: "/fatigue",
    text: "One colleague reads every request. The other stops reading as a sitting goes on, and drills show what that costs.",
  },
];

export function Guide({ scene }: { scene: OpeningScene }) {
  return (
    <Section title="Things to try">
      <ol className="grid gap-3 md:grid-cols-3">
        {stepsFor(scene).map(({ title, href, text }) => (
          <li key={title} className="rounded-lg border p-4">
            <Link href={href} className="link font-medium">
              {title}
            </Link>
            <p className="mt-1 text-muted">{text}</p>
          </li>
        ))}
      </ol>
      <p className="text-muted">
        Change whatever you like: nothing here touches real data. To start afresh, stop Gatehouse and start it
        with{" "}
        <span className="whitespace-nowrap">
          <Code>--demo --fresh</Code>
        </span>
        .
      </p>
    </Section>
  );
}
