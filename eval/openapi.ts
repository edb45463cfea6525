import { readdir } from "node:fs/promises";
import path from "node:path";
import { Listing } from "@/lib/catalog/listing";
import type { Connection, Offer } from "@/lib/connectors/connector";
import { routeOf } from "@/lib/connectors/http/route";
import { asList, asObject, asText } from "@/lib/connectors/http/subschemas";
import { connectOpenapi } from "@/lib/connectors/openapi/connect";
import { outlineDocument } from "@/lib/connectors/openapi/outline";
import type { SecurityScheme } from "@/lib/connectors/openapi/security";
import type { OpenapiSettings } from "@/lib/connectors/openapi/settings";
import { systemClock } from "@/lib/core/clock";
import { defaultLimits } from "@/lib/core/limits";
import type { JsonObject } from "@/lib/json/value";
import { compileSchema } from "@/lib/schemas/compile";
import { type Mock, PRISM, startPrism, withConsumes } from "./prism";
import type { Report } from "./report";
import { sampleArguments } from "./sample-arguments";

const ignore = () => {};
const host = {
  clock: systemClock,
  limits: () => defaultLimits,
  onCredential: ignore,
  onOffersChanged: ignore,
  onEnded: ignore,
};

const OPTIONAL_DEPTH = 3;

const newTally = () => ({
  operations: 0,
  imported: 0,
  "required only": 0,
  "with optional": 0,
  "faulty sent": 0,
  "faulty refused": 0,
});
type Tally = ReturnType<typeof newTally>;

/** Imports each document, and sends generated calls to a validating mock that is built from the same one. */
export async function evaluateOpenapi(folder: string): Promise<Report> {
  const table: Record<string, Tally> = {};
  const notes = [
    `The mock is ${PRISM}. A faulty call lacks a required argument, and skips the gate's validator.`,
  ];
  const total = newTally();

  for (const name of (await readdir(folder)).filter((name) => /\.(json|ya?ml)$/.test(name)).sort()) {
    console.log(`  ${name}…`);
    const tally = newTally();
    const faults = await evaluateDocument(path.resolve(folder, name), tally);
    notes.push(...faults.map((fault) => `${name}, ${fault}`));
    table[name] = tally;
    for (const key of Object.keys(total) as (keyof Tally)[]) total[key] += tally[key];
  }

  const all = (count: number) => count > 0 && count === total.operations;
  return {
    table: { ...table, total },
    notes,
    targets: [
      { target: "every operation is imported, and none is withheld", met: all(total.imported) },
      { target: "the mock accepts a generated call of every operation", met: all(total["required only"]) },
      { target: "the mock refuses faulty calls, so the check can fail", met: total["faulty refused"] > 0 },
    ],
  };
}

async function evaluateDocument(spec: string, tally: Tally): Promise<string[]> {
  const { operations, securitySchemes } = await outlineDocument({ kind: "openapi", spec }, host);
  tally.operations = operations.length;
  const mocked = await withConsumes(spec);
  const mock = await startPrism(mocked);
  const connection = await connectOpenapi(
    { kind: "openapi", spec, url: mock.url, ...accessFor(securitySchemes) },
    host,
  );
  const faults =
    mocked === spec ? [] : ["the mock's copy says `consumes: application/json` for bodies that name no type"];
  try {
    const listing = new Listing(await connection.list());
    for (const offer of listing.offers.values()) {
      const withheld = await listing.reasonToWithhold(offer);
      const found = withheld
        ? [`withheld. ${withheld}`]
        : await evaluateOperation(connection, mock, offer, tally);
      faults.push(...found.map((fault) => `${offer.name}: ${fault}`));
    }
  } finally {
    await connection.close();
    mock.stop();
  }
  return faults;
}

/** Made-up credentials. Where operations differ in what they ask for, a key goes along as a fixed header. */
function accessFor(schemes: SecurityScheme[]): Pick<OpenapiSettings, "auth" | "headers"> {
  const secret = "made-up-credential";
  const keys = schemes.filter((scheme) => scheme.in === "header").map(({ name }) => [name, secret]);
  const has = (wanted: string) => schemes.some(({ type }) => type === wanted);
  if (has("bearer")) return { auth: { type: "bearer", token: secret }, headers: Object.fromEntries(keys) };
  if (has("apiKey")) return { auth: { type: "apiKey", key: secret } };
  return has("basic") ? { auth: { type: "basic", username: "someone", password: secret } } : {};
}

async function evaluateOperation(
  connection: Connection,
  mock: Mock,
  offer: Offer,
  tally: Tally,
): Promise<string[]> {
  tally.imported++;
  const schema = asObject(offer.definition.inputSchema);
  const compiled = await compileSchema(schema, { partial: true });
  if (!compiled.ok) return [compiled.reason];
  const faults = [...compiled.gaps];

  for (const [column, depth] of [
    ["required only", 0],
    ["with optional", OPTIONAL_DEPTH],
  ] as const) {
    const args = sampleArguments(schema, depth);
    const [issue] = compiled.validate(args);
    const refusal = issue
      ? `the generated ${issue.path} ${issue.advice}`
      : await refusalOf(connection, offer, args);
    if (refusal && !(refusal.startsWith("HTTP_ERROR") && (await mock.passedLatest())))
      faults.push(`${column}: ${refusal}`);
    else tally[column]++;
  }

  const needed = asList(schema.required)
    .map(asText)
    .find((name) => routeOf(offer).arguments[name]?.in !== "path");
  if (needed) {
    const { [needed]: _, ...lacking } = sampleArguments(schema, 0);
    tally["faulty sent"]++;
    if ((await refusalOf(connection, offer, lacking)) && !(await mock.passedLatest()))
      tally["faulty refused"]++;
    else faults.push(`the mock accepts a call without ${needed}`);
  }
  return faults;
}

/** Undefined only if the mock answered with a success. */
async function refusalOf(
  connection: Connection,
  offer: Offer,
  args: JsonObject,
): Promise<string | undefined> {
  const call = { offer, arguments: args, idempotencyKey: "evaluation", runId: "evaluation", channel: {} };
  const delivery = await connection.call({ ...call, content: "records", effect: "write" });
  if (delivery.kind === "refused") return delivery.error.message;
  if (delivery.kind !== "answered") return "fault" in delivery ? delivery.fault.message : delivery.kind;
  const { isError, content } = delivery.result;
  return isError
    ? asText(asObject(asList(content)[0]).text)
        .replace(/\s+/g, " ")
        .slice(0, 400)
    : undefined;
}
