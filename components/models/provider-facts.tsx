import { Code } from "@/components/ui/code";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { VENDORS } from "@/lib/catalog/overlay/strict-modes";
import type { ProviderView } from "@/lib/models/provider-views";

export function ProviderFacts({
  provider: { api, origin, hasKey, headerNames, agents },
}: {
  provider: ProviderView;
}) {
  return (
    <DescriptionList>
      <Description term="API">{VENDORS[api]}</Description>
      <Description term="Host">{origin}</Description>
      <Description term="Key">{hasKey ? "Stored, encrypted" : "None"}</Description>
      {headerNames.length > 0 && <Description term="Headers">{headerNames.join(", ")}</Description>}
      <Description term="Agents">
        {agents.length === 0 && "None yet. Allow its models under Models on an agent’s page."}
        {agents.map(({ id, name, models }) => (
          <p key={id}>
            <Link href={`/agents/${id}?tab=models`} className="link">
              {name}
            </Link>{" "}
            <Code>{models.join(", ")}</Code>
          </p>
        ))}
      </Description>
    </DescriptionList>
  );
}
