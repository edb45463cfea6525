import { Pagination } from "@/components/ui/pagination";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { CaptureView } from "@/lib/audit/capture";
import type { Page } from "@/lib/core/page";

export function CaptureList({ captures: { items, next } }: { captures: Page<CaptureView> }) {
  if (items.length === 0) return <p className="text-muted">No call is captured.</p>;
  const head = (
    <>
      <Th>Tool</Th>
      <Th className="w-24">Captured</Th>
      <Th className="w-24">Erased</Th>
    </>
  );
  return (
    <>
      <Table label="Captured calls" head={head}>
        {items.map(({ id, tool, at, expiresAt }) => (
          <Tr key={id}>
            <Td>
              <RowLink href={`/traces/${id}`} className="font-mono text-xs">
                {tool}
              </RowLink>
            </Td>
            <Td className="text-muted">
              <RelativeTime at={at} />
            </Td>
            <Td className="text-muted">
              <RelativeTime at={expiresAt} />
            </Td>
          </Tr>
        ))}
      </Table>
      <Pagination next={next} />
    </>
  );
}
