import { isJsonObject, type Json } from "@/lib/json/value";
import { type Narrowing, narrowingsIn, type Overlay } from "./overlay";
import { memberOf, patched } from "./places";

const CONCEALED = "(concealed)";

const hasFixedValue = ({ fixed }: Narrowing) => typeof fixed === "object" && "value" in fixed;

/** For those who may see an overlay but not its secrets. */
export function concealOverlay(overlay: Overlay): Overlay {
  let concealed = overlay;
  for (const [narrowing, place] of narrowingsIn(overlay)) {
    if (hasFixedValue(narrowing)) concealed = patched(concealed, place, { fixed: { value: CONCEALED } });
  }
  return concealed;
}

/** The same for arguments that have been filled in. What came from the run stays. */
export function concealArguments<Value extends Json | undefined>(
  value: Value,
  narrowing: Narrowing | undefined,
): Value {
  if (!narrowing) return value;
  if (hasFixedValue(narrowing)) return CONCEALED as Value;
  if (Array.isArray(value)) return value.map((item) => concealArguments(item, narrowing.items)) as Value;
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).map(([name, member]) => [
    name,
    concealArguments(member, memberOf(narrowing, name)),
  ]);
  return Object.fromEntries(members);
}
