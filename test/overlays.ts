import { PinnedDefinition } from "@/lib/catalog/definition";
import { OverlaidDefinition } from "@/lib/catalog/overlay/overlaid-definition";
import { stringifyJson } from "@/lib/json/stringify";

export const object = (properties: object, rest: object = {}) => ({ type: "object", properties, ...rest });

export const text = { type: "string" };

/** A tool with this schema under this overlay, without a database. */
export function overlaid(inputSchema: object, overlay: object) {
  const definition = stringifyJson({ name: "t", inputSchema });
  return OverlaidDefinition.of(
    new PinnedDefinition({ kind: "tool", name: "t", pin: "p", definition }),
    overlay,
  );
}
