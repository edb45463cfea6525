import { z } from "zod";
import { GatehouseError } from "@/lib/core/errors";
import type { Transaction } from "@/lib/db/client";
import { isJsonError, parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { compileSchema } from "@/lib/schemas/compile";
import { MOST_RETRIES } from "./names";

export const USUAL_RETRIES = 2;
export const LONGEST_SCHEMA = 256 * 1024;

export const retriesSchema = z.number().int().min(0).max(MOST_RETRIES);

export interface Contract {
  id: string;
  name: string;
  retries: number;
  managed: boolean;
  /** The JSON text of each version, from version 1 on. */
  versions: string[];
}

/** Versions never change, so those that `known` holds are not read again. */
export async function loadContracts(db: Transaction, known: Iterable<Contract> = []): Promise<Contract[]> {
  const knownVersions = new Map([...known].map(({ id, versions }) => [id, versions]));
  const rows = await db.contract.findMany({
    include: { _count: { select: { versions: true } } },
    orderBy: { name: "asc" },
  });

  const contracts: Contract[] = [];
  for (const { id, name, retries, managed, _count } of rows) {
    let versions = knownVersions.get(id);
    if (versions?.length !== _count.versions) versions = await readVersions(db, id);
    contracts.push({ id, name, retries, managed, versions });
  }
  return contracts;
}

async function readVersions(db: Transaction, contractId: string): Promise<string[]> {
  const rows = await db.contractVersion.findMany({ where: { contractId }, orderBy: { version: "asc" } });
  return rows.map(({ schema }) => schema);
}

/** Why a schema cannot be a contract's, if it cannot. */
export async function faultOfSchema(schema: JsonObject): Promise<string | undefined> {
  if (stringifyJson(schema).length > LONGEST_SCHEMA) return `is over ${LONGEST_SCHEMA} characters long`;
  const compiled = await compileSchema(schema);
  return compiled.ok ? undefined : `cannot be enforced. ${compiled.reason}`;
}

/** Takes a schema, or the JSON text of one, and refuses any that cannot be a contract's. */
export async function readContractSchema(given: string | JsonObject): Promise<JsonObject> {
  const schema = typeof given === "string" ? parseSchema(given) : given;
  if (!isJsonObject(schema)) throw unfit("must be a JSON object.");
  const fault = await faultOfSchema(schema);
  if (fault) throw unfit(fault);
  return schema;
}

function parseSchema(text: string): Json {
  try {
    return parseJson(text.trim(), { uniqueKeys: true });
  } catch (error) {
    throw isJsonError(error) ? unfit(`cannot be read. ${error.message}`) : error;
  }
}

const unfit = (cause: string) => new GatehouseError("INVALID_REQUEST", `The schema ${cause}`);
