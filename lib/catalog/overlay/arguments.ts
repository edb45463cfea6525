import type { Json } from "@/lib/json/value";
import { entriesAt, typesOf } from "./keywords";
import type { Place } from "./overlay";
import { isRequiredAmong, itemsAmong, propertyAmong, type Shape, type Shapes } from "./shapes";

export const MAX_ARGUMENTS = 1000;
/** In keys of the overlay, which must stay within the limit on JSON's depth. */
const MAX_PLACE_LENGTH = 40;

/** The arguments object, an argument at any depth, or the items of a list. */
export interface Argument {
  place: Place;
  /** Undefined unless it is a property. */
  name?: string;
  required: boolean;
  forms: Shape[];
  schema: Json;
}

/** Each is followed by those within it. Past the limit the deepest are left out, and recursion is followed once. */
export function argumentsOf(shapes: Shapes): Argument[] {
  const root: Argument = { place: [], required: true, forms: [shapes.root], schema: shapes.root.schema };
  const within = new Map<Argument, Argument[]>();
  const found = [root];
  for (const argument of found) {
    if (argument.place.length > MAX_PLACE_LENGTH || found.length > MAX_ARGUMENTS) break;
    const children = childrenOf(shapes, argument).slice(0, MAX_ARGUMENTS + 1 - found.length);
    within.set(argument, children);
    found.push(...children);
  }
  const inOrder = (argument: Argument): Argument[] => [
    argument,
    ...(within.get(argument) ?? []).flatMap(inOrder),
  ];
  return inOrder(root);
}

function childrenOf(shapes: Shapes, { place, forms }: Argument): Argument[] {
  const trail = [...new Set(forms.flatMap((form) => form.trail))];
  const names = new Set(forms.flatMap(({ schema }) => entriesAt(schema, "properties").map(([name]) => name)));
  const children: Omit<Argument, "forms">[] = [...names].map((name) => ({
    place: [...place, "properties", name],
    name,
    required: isRequiredAmong(forms, name),
    schema: propertyAmong(forms, name) ?? false,
  }));

  const items = itemsAmong(forms.filter(({ schema }) => typesOf(schema)));
  if (items !== undefined) children.push({ place: [...place, "items"], required: false, schema: items });
  return children
    .map((child) => ({ ...child, forms: shapes.of(child.schema, trail) }))
    .filter((child) => child.forms.length > 0);
}
