import { Description, DescriptionList } from "@/components/ui/description-list";
import { Card } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import type { PayloadSummary } from "@/lib/records/entry";

export function Payload({
  title,
  payload: { shape, size, digest },
}: {
  title: string;
  payload: PayloadSummary;
}) {
  return (
    <Card className="flex flex-col gap-2 p-3 text-xs">
      <div className="flex justify-between gap-2">
        <h3 className="font-medium text-sm">{title}</h3>
        <span className="text-muted leading-5">{size.toLocaleString("en")} characters</span>
      </div>
      <DescriptionList className="gap-y-1 font-mono empty:hidden">
        {Object.entries(shape).map(([name, type]) => (
          <Description key={name} term={<VisibleText text={name} />}>
            {/^\d+$/.test(type) ? `${type} not named` : type}
          </Description>
        ))}
      </DescriptionList>
      <p className="wrap-anywhere border-t pt-2 text-muted">
        Digest <span className="block font-mono text-[11px]">{digest}</span>
      </p>
    </Card>
  );
}
