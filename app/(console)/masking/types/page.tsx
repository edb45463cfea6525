import { consolePage } from "@/app/_console/console-page";
import { labelOfType } from "@/components/masking/labels";
import { MaskingHeader } from "@/components/masking/masking-header";
import { Section } from "@/components/ui/section";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { maskExamples } from "@/lib/masking/admin/examples";
import { REDACTED } from "@/lib/masking/masks";

export const metadata = { title: "Built-in types" };

const head = (
  <>
    <Th>Type</Th>
    <Th from="md">Example</Th>
    <Th>Partial</Th>
    <Th from="xl" className="w-[30%]">
      Pseudonym
    </Th>
  </>
);

export default consolePage("see the policy", async () => (
  <>
    <MaskingHeader current="Built-in types" />
    <Section
      title="Built-in types"
      description={`Partial is the default. Redacting leaves only ${REDACTED}. A secret is always fully hidden.`}
    >
      <Table label="Built-in types" head={head}>
        {maskExamples().map(({ type, example, partial, pseudonym }) => (
          <Tr key={type} className="h-12">
            <Td>
              <p className="truncate font-medium">{labelOfType(type)}</p>
              <p className="truncate font-mono text-muted text-xs">{type}</p>
            </Td>
            <Td from="md" className="font-mono text-xs">
              {example}
            </Td>
            <Td className="font-mono text-xs">{partial}</Td>
            <Td from="xl" className="font-mono text-xs">
              {pseudonym}
            </Td>
          </Tr>
        ))}
      </Table>
    </Section>
  </>
));
