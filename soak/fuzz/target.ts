import { isGatehouseError } from "@/lib/core/errors";
import { isJsonError } from "@/lib/json/error";

/** A parser or scanner, and what its inputs are made from. */
export interface Target {
  name: string;
  /** Sound inputs. Those that are JSON are also mutated value by value. */
  samples: string[];
  /** Pieces of its grammar. */
  tokens: string[];
  /** Throws if the input is refused, or if what comes out is not valid. */
  read(input: string): unknown;
  /** It answers every input, so even a named refusal is a fault. */
  neverRefuses?: true;
}

const isRefusal = (error: unknown) =>
  isGatehouseError(error) || isJsonError(error) || (error as Error).name === "ModelFailure";

/** What went wrong, or undefined if the input was read or properly refused. */
export async function faultOf(target: Target, input: string): Promise<string | undefined> {
  try {
    await target.read(input);
  } catch (error) {
    if (!target.neverRefuses && isRefusal(error)) return undefined;
    const [message = "", ...lines] = String((error as Error).stack ?? error).split("\n");
    return `${message.slice(0, 100)} ${lines.find((line) => line.includes("/lib/"))?.trim() ?? ""}`;
  }
}

export const words = (text: string) => text.trim().split(/\s+/);

export const asJson = (...values: unknown[]) => values.map((value) => JSON.stringify(value));
