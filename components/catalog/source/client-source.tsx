import { Code, CodeBlock } from "@/components/ui/code";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { Card, Section } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import { sdkSnippet } from "@/lib/agents/sdk-snippets";
import type { OfferView } from "@/lib/catalog/client-offers";
import { countOf } from "../labels";

export function HowToRegister({ url, source }: { url: string; source: string }) {
  return (
    <Section title="Registering tools" className="max-w-3xl">
      <p className="text-muted">
        An agent that is granted <Code>{source}__*</Code> registers tools here when its application first uses
        one. Put its token in <Code>GATEHOUSE_TOKEN</Code>. Other languages use{" "}
        <Code>POST /api/v1/client-tools</Code>.
      </p>
      <CodeBlock label="example" text={sdkSnippet({ url, source })} />
    </Section>
  );
}

export function Offers({ offers }: { offers: OfferView[] }) {
  return (
    <Section title="Offered by">
      <Card>
        {offers.length === 0 && <p className="text-muted">No agent has offered a tool.</p>}
        <DescriptionList>
          {offers.map(({ id, at, agent, count }) => (
            <Description key={id} term={<RelativeTime at={at} />}>
              {agent ? (
                <Link href={`/agents/${agent.id}`} className="link">
                  {agent.name}
                </Link>
              ) : (
                "A removed agent"
              )}{" "}
              offered {countOf(count, "new or changed tool")}
            </Description>
          ))}
        </DescriptionList>
      </Card>
    </Section>
  );
}
