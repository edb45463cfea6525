import type { ReactNode } from "react";
import { CodeBlock } from "./code";
import { Notice } from "./notice";

/** A token or link that Gatehouse keeps only as a digest. `children` say what to do with it. */
export function ShownOnce({
  label,
  secret,
  children,
}: {
  label: string;
  secret: string;
  children?: ReactNode;
}) {
  return (
    <div className="flex flex-col gap-2.5">
      <Notice tone="warning" title={`Copy this ${label} now. It is not shown again.`} />
      <CodeBlock text={secret} label={label} className="select-all" />
      {children && <p className="text-muted">{children}</p>}
    </div>
  );
}
