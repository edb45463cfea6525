"use client";

import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { TimeLeft } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { PendingRow } from "./pending-row";

/** While the pointer is over it no row moves: new requests join the end, and settled ones keep their place. */
export function PendingTable({ rows }: { rows: PendingRow[] }) {
  const [heldStill, setHeldStill] = useState<PendingRow[]>();
  const arrived = rows.filter((row) => !heldStill?.some(({ key }) => key === row.key));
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
        {shown.map((row) => {
          const current = rows.find(({ key }) => key === row.key);
          return <Request key={row.key} row={current ?? row} isSettled={!current} />;
        })}
      </Table>
    </div>
  );
}

function Request({ row, isSettled }: { row: PendingRow; isSettled: boolean }) {
  return (
    <Tr className={cn("h-14", isSettled && "text-muted")}>
      <Td>
        <div className="flex items-center gap-2">
          <RowLink href={row.href} className={cn("truncate", isSettled && "line-through")}>
            {row.headline ? (
              <VisibleText text={row.headline} />
            ) : (
              <span className="font-mono text-xs">{row.tool}</span>
            )}
          </RowLink>
          {row.count > 1 && <Badge tone="accent">{row.count} alike</Badge>}
          {row.warning && <Badge tone="danger">{row.warning}</Badge>}
          {row.votes && <Badge>{row.votes}</Badge>}
        </div>
        <div className="truncate text-muted text-xs">
          <span className="sm:hidden">
            {row.agent}
            {row.detail && " · "}
          </span>
          {row.headline && <span className="font-mono">{row.tool} · </span>}
          {row.detail && <VisibleText text={row.detail} className={cn(row.count === 1 && "font-mono")} />}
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
