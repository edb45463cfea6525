import { ProviderClient } from "./provider/client";

/** This process's side of the LLM proxy. Nothing here has to survive it. */
export class LlmState {
  readonly providers = new ProviderClient();
  /** Tool results that are being recorded, by what tells them apart. */
  readonly settling = new Map<string, Promise<unknown>>();
}
