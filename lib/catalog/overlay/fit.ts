import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { compileSchema, type Validator } from "@/lib/schemas/compile";
import { compilePattern } from "@/lib/schemas/pattern";
import { compareNumbers, typesOf, valuesOf } from "./keywords";
import { limitsOf } from "./limits";
import { type Fault, type Narrowing, type Overlay, type Place, RANGES } from "./overlay";
import {
  isRequiredAmong,
  itemsAmong,
  propertyAmong,
  type Shape,
  Shapes,
  shapesTaking,
  TooComplexError,
} from "./shapes";
import { show } from "./shown";

const NOUNS = { string: "text", number: "a number", array: "a list", object: "an object" };

/** One argument: what the tool's schema and the overlay say of it. */
interface Spot {
  shapes: Shapes;
  forms: Shape[];
  narrowing: Narrowing;
  place: Place;
}

/** Where an overlay widens a tool's schema, contradicts it or itself, or speaks of what the tool does not have. */
export async function faultsOf(definition: JsonObject, overlay: Overlay): Promise<Fault[]> {
  try {
    const shapes = new Shapes(definition.inputSchema ?? {});
    const faults = await faultsAt({ shapes, forms: [shapes.root], narrowing: overlay, place: [] });
    if (faults.some(({ widens }) => !widens)) return faults;

    const compiled = await compileSchema(show(definition, overlay).schema, { partial: true });
    return compiled.ok ? faults : [{ place: [], message: "leaves a schema that cannot be enforced" }];
  } catch (error) {
    if (!(error instanceof TooComplexError || error instanceof RangeError)) throw error;
    return [{ place: [], message: "cannot be worked into this schema, which is too complex" }];
  }
}

async function faultsAt(spot: Spot): Promise<Fault[]> {
  const { shapes, forms, narrowing, place } = spot;
  const faults = [...typeFaults(spot), ...boundFaults(spot), ...patternFaults(spot)];
  if (faults.length === 0) faults.push(...(await valueFaults(spot)));

  for (const [name, member] of Object.entries(narrowing.properties ?? {})) {
    const at = [...place, "properties", name];
    const schema = propertyAmong(forms, name);
    if (schema === undefined) {
      faults.push({ place: at, message: "the tool has no such argument" });
      continue;
    }
    if (isRequiredAmong(forms, name)) {
      if (member.hidden && member.fixed === undefined) {
        faults.push({
          place: [...at, "hidden"],
          message: "the tool requires this argument, so fix its value instead",
        });
      }
      if (member.required === false) {
        faults.push({ place: [...at, "required"], message: "the tool requires this argument", widens: true });
      }
    }
    faults.push(...(await faultsAt({ shapes, forms: shapes.of(schema), narrowing: member, place: at })));
  }

  const items = narrowing.items && itemsAmong(forms);
  if (narrowing.items && items !== undefined) {
    faults.push(
      ...(await faultsAt({
        shapes,
        forms: shapes.of(items),
        narrowing: narrowing.items,
        place: [...place, "items"],
      })),
    );
  }
  return faults;
}

function* typeFaults({ forms, narrowing, place }: Spot): Generator<Fault> {
  const chosen = narrowing.type === undefined ? undefined : [narrowing.type].flat();
  const allows = (type: string) =>
    forms.some(
      ({ schema }) =>
        typesOf(schema)?.some((own) => own === type || (own === "number" && type === "integer")) ?? true,
    );
  if (chosen && !chosen.every(allows)) {
    yield {
      place: [...place, "type"],
      message: "names a type that the tool does not take here",
      widens: chosen.some(allows),
    };
  }

  const needs: [keyof Narrowing, keyof typeof NOUNS][] = [
    ...RANGES.flatMap(({ lower, upper, type }): typeof needs => [
      [lower, type],
      [upper, type],
    ]),
    ["pattern", "string"],
    ["items", "array"],
    ["closed", "object"],
  ];
  for (const [setting, type] of needs) {
    const isChosen = chosen?.some((own) => own.replace("integer", "number") === type) ?? true;
    if (narrowing[setting] === undefined || (isChosen && shapesTaking(forms, type).length > 0)) continue;
    yield { place: [...place, setting], message: `applies to ${NOUNS[type]}, which this argument is not` };
  }
  if (narrowing.closed === false && forms.every(({ schema }) => schema.additionalProperties === false)) {
    yield { place: [...place, "closed"], message: "the tool's own schema closes this object", widens: true };
  }
}

function* boundFaults({ forms, narrowing, place }: Spot): Generator<Fault> {
  for (const { lower, upper, type } of RANGES) {
    if (compareNumbers(narrowing[lower], narrowing[upper]) > 0) {
      yield { place: [...place, lower], message: `is above ${upper}` };
    }
    const schemas = shapesTaking(forms, type).map(({ schema }) => schema);
    const isPast = (value: Json | undefined, bound: string, side: number, orAt: boolean) =>
      schemas.length > 0 &&
      value !== undefined &&
      schemas.every((schema) => {
        const exclusive =
          type === "number" ? schema[side > 0 ? "exclusiveMaximum" : "exclusiveMinimum"] : undefined;
        const isOnExclusive = orAt && exclusive !== undefined && compareNumbers(value, exclusive) === 0;
        return (
          isOnExclusive || [schema[bound], exclusive].some((limit) => side * compareNumbers(value, limit) > 0)
        );
      });

    for (const [setting, opposite, side] of [
      [upper, lower, 1],
      [lower, upper, -1],
    ] as const) {
      const at = [...place, setting];
      if (isPast(narrowing[setting], opposite, -side, true)) {
        yield { place: at, message: `leaves no value, given the tool's own ${opposite}` };
      } else if (isPast(narrowing[setting], setting, side, false)) {
        yield {
          place: at,
          message: `is wider than the tool's own ${setting}, and an overlay only narrows`,
          widens: true,
        };
      }
    }
  }
}

function* patternFaults({ narrowing: { pattern }, place }: Spot): Generator<Fault> {
  try {
    if (pattern !== undefined) compilePattern(pattern);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    yield { place: [...place, "pattern"], message: error.message };
  }
}

async function valueFaults({ shapes, forms, narrowing, place }: Spot): Promise<Fault[]> {
  const { fixed, enum: values } = narrowing;
  if (!values && fixed === undefined) return [];
  const check = await validatorOf(shapes.standalone({ anyOf: forms.map(({ schema }) => schema) }));

  if (fixed === "subject" && ["string", "number"].every((type) => shapesTaking(forms, type).length === 0)) {
    return [
      { place: [...place, "fixed"], message: "a subject is text or a number, which this argument is not" },
    ];
  }
  if (isJsonObject(fixed) && "claim" in fixed && fixed.claim === "") {
    return [{ place: [...place, "fixed"], message: "needs the name of a claim" }];
  }
  const [issue] = isJsonObject(fixed) && "value" in fixed ? check(fixed.value) : [];
  if (issue)
    return [{ place: [...place, "fixed"], message: `does not fit the tool's schema: it ${issue.advice}` }];
  if (!values) return [];

  const checkOwn = await validatorOf(limitsOf(narrowing, "agent"));
  const leavesSome = values.some((value) => check(value).length === 0);
  return values.flatMap((value, index): Fault[] => {
    const at = [...place, "enum", String(index)];
    const [[own], [theirs]] = [checkOwn(value), check(value)];
    if (own) return [{ place: at, message: `value ${index + 1} breaks the overlay's own ${own.rule}` }];
    const advice = forms.some(({ schema }) => valuesOf(schema)) ? "is not among its values" : theirs?.advice;
    return theirs
      ? [
          {
            place: at,
            message: `value ${index + 1} is refused by the tool: it ${advice}`,
            widens: leavesSome,
          },
        ]
      : [];
  });
}

/** A schema that does not compile lets nothing through. */
export async function validatorOf(schema: Json): Promise<Validator> {
  const compiled = await compileSchema(schema, { closedKeys: false, partial: true });
  return compiled.ok ? compiled.validate : () => [{ path: "", rule: "overlay", advice: "cannot be checked" }];
}
