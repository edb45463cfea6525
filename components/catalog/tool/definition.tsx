import { CodeBlock } from "@/components/ui/code";
import { Card } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";

/** The description as prose, then the whole as JSON. */
export function Definition({ definition }: { definition: JsonObject | null }) {
  const description = definition?.description;
  return (
    <>
      {typeof description === "string" && description && (
        <Card>
          <VisibleText text={description} multiline />
        </Card>
      )}
      <CodeBlock label="definition" text={stringifyJson(definition, 2)} className="max-h-160" />
    </>
  );
}
