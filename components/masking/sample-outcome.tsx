import { Notice } from "@/components/ui/notice";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { VisibleText } from "@/components/ui/visible-text";
import type { SampleOutcome } from "@/lib/masking/admin/sample";
import { ActionBadge, labelOfType } from "./labels";

export function MaskedText({ outcome: { masked, content } }: { outcome: SampleOutcome }) {
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="font-medium">What the agent gets</h3>
      {masked === undefined ? (
        <Notice tone="danger">Nothing. A choice blocks this result.</Notice>
      ) : (
        <div
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          tabIndex={0}
          className="max-h-80 overflow-y-auto rounded-md border bg-subtle px-2.5 py-1.5 font-mono text-xs"
        >
          <VisibleText multiline text={masked} />
        </div>
      )}
      {content !== "records" && (
        <p className="text-muted text-xs">Its content is set to {content}, so only secrets are hidden.</p>
      )}
    </div>
  );
}

const head = (
  <>
    <Th>Found</Th>
    <Th from="md">Type</Th>
    <Th from="md" className="w-[30%]">
      Why
    </Th>
    <Th className="w-28">Action</Th>
    <Th from="lg">Becomes</Th>
  </>
);

export function SampleFindings({ outcome: { findings, findingCount } }: { outcome: SampleOutcome }) {
  if (findingCount === 0) return <Notice className="lg:col-span-2">Nothing sensitive was found.</Notice>;
  const numbered = findings.map((finding, position) => ({ ...finding, position }));
  return (
    <div className="flex min-w-0 flex-col gap-1.5 lg:col-span-2">
      <Table label="Findings" head={head}>
        {numbered.map(({ position, value, type, why, action, shown }) => (
          <Tr key={position}>
            <Td className="py-1.5 text-xs">
              <VisibleText text={value} className="font-mono" />
              <p className="whitespace-normal text-muted md:hidden">
                {labelOfType(type)}: {why}
              </p>
            </Td>
            <Td from="md">{labelOfType(type)}</Td>
            <Td from="md" className="whitespace-normal py-1.5 text-muted first-letter:uppercase">
              {why}
            </Td>
            <Td>
              <ActionBadge action={action} />
            </Td>
            <Td from="lg" className="font-mono text-xs">
              {action !== "block" && <VisibleText text={shown} />}
            </Td>
          </Tr>
        ))}
      </Table>
      {findingCount > findings.length && (
        <p className="text-muted text-xs">
          The first {findings.length} of {findingCount.toLocaleString("en")} findings.
        </p>
      )}
    </div>
  );
}
