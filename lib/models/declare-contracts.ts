import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Change } from "@/lib/records/change";
import type { Contract } from "./contracts";
import { addVersion, createContract, setRetries } from "./manage-contracts";

export interface DeclaredContract {
  name: string;
  retries: number;
  /** Versions 1, 2 and so on, so that a new installation numbers them as an old one does. */
  earlier: JsonObject[];
  schema: JsonObject;
}

/** The schemas that become new versions. Stored versions stay, whatever the file says. */
export function newVersionsOf({ earlier, schema }: DeclaredContract, stored: string[] = []): JsonObject[] {
  if (stored.length <= earlier.length) return [...earlier.slice(stored.length), schema];
  return stored.at(-1) === stringifyJson(schema) ? [] : [schema];
}

/** Brings these under the configuration file. Those that it has dropped are removed apart, once no agent needs them. */
export async function declareContracts(
  change: Change,
  declared: DeclaredContract[],
  stored: Map<string, Contract>,
): Promise<void> {
  for (const fields of declared) {
    const { name, retries } = fields;
    const contract = stored.get(name);
    const id = contract?.id ?? (await createContract(change, name, retries));
    if (contract && !contract.managed) {
      await change.db.contract.update({ where: { id }, data: { managed: true } });
      change.record({ kind: "contract.taken_over", data: { contractId: id, name } });
    }
    if (contract) await setRetries(change, contract, retries);

    let version = contract?.versions.length ?? 0;
    for (const schema of newVersionsOf(fields, contract?.versions)) {
      await addVersion(change, { id, name }, ++version, schema);
    }
  }
}
