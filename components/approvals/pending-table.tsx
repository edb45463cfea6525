"use client";

import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { TimeLeft } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";

export interface PendingRow {
  id: string;
  tool: string;
  agent: string;
  subject: string | undefined;
  summary: string | undefined;
  followsUnknown: boolean;
  expiresAt: string;
}

/** While the pointer is over it no row moves: new requests join the end, and settled ones keep their place. */
export function PendingTable({ rows }: { rows: PendingRow[] }) {
  const [heldStill, setHeldStill] = useState<PendingRow[]>();
  const arrived = rows.filter((row) => !heldStill?.some(({ id }) => id === row.id));
  const shown = [...(heldStill ?? []), ...arrived];
  if (heldStill && arrived.length > 0) setHeldStill(shown);

  const head = (
    <>
      <Th>Request</Th>
      <Th from="sm" className="w-1/4">
        From
      </Th>
      <Th className="w-22 text-right">Time left</Th>
    </>
  );
  return (
    <div onPointerMove={() => heldStill ?? setHeldStill(rows)} onPointerLeave={() => setHeldStill(undefined)}>
      <Table label="Pending requests" head={head}>
        {shown.map((row) => (
          <Request key={row.id} row={row} isSettled={!rows.some(({ id }) => id === row.id)} />
        ))}
      </Table>
    </div>
  );
}

function Request({ row, isSettled }: { row: PendingRow; isSettled: boolean }) {
  return (
    <Tr className={cn("h-14", isSettled && "text-muted")}>
      <Td>
        <RowLink
          href={`/approvals/${row.id}`}
          className={cn("font-mono text-xs", isSettled && "line-through")}
        >
          {row.tool}
        </RowLink>
        {row.followsUnknown && (
          <Badge tone="danger" className="ml-2">
            May have happened
          </Badge>
        )}
        <div className="truncate text-muted text-xs">
          <span className="sm:hidden">
            {row.agent}
            {row.summary && " · "}
          </span>
          {row.summary && <VisibleText text={row.summary} className="font-mono" />}
        </div>
      </Td>
      <Td from="sm">
        {row.agent}
        {row.subject && (
          <div className="truncate text-muted text-xs">
            for <VisibleText text={row.subject} />
          </div>
        )}
      </Td>
      <Td className="text-right text-muted">{isSettled ? "Settled" : <TimeLeft until={row.expiresAt} />}</Td>
    </Tr>
  );
}
