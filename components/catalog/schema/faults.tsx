import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import { describeFault, type Fault } from "@/lib/catalog/overlay/overlay";

export function Faults({ faults }: { faults: Fault[] }) {
  if (faults.length === 0) return null;
  return (
    <Notice tone="danger">
      {faults.map(describeFault).map((text) => (
        <p key={text}>
          <VisibleText text={text} />
        </p>
      ))}
    </Notice>
  );
}
