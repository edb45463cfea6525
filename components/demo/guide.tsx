import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";

const STEPS = [
  {
    title: "Decide a request",
    href: "/approvals",
    text: "Approve the post to the partner, and it arrives above. Reject something, and the agent tells the team why.",
  },
  {
    title: "Read a refusal",
    href: "/traces?status=denied",
    text: "The agent first tried to send the partner its customers’ addresses. A rule stopped that, and nobody was asked.",
  },
  {
    title: "Try a tool",
    href: "/catalog",
    text: "Open crm__query and run a query of your own. It goes through the same gate as the agent’s calls.",
  },
];

export function Guide() {
  return (
    <Section title="Things to try">
      <ol className="grid gap-3 md:grid-cols-3">
        {STEPS.map(({ title, href, text }) => (
          <li key={href} className="rounded-lg border p-4">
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
