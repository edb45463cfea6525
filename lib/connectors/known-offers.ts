import { systemClock } from "@/lib/core/clock";
import type { Limits } from "@/lib/core/limits";
import type { Offer } from "./connector";
import { filesOffers } from "./files/offers";
import { connect, type SourceSettings } from "./kinds";
import { isWebAddress } from "./openapi/settings";
import { sqlOffers } from "./sql/offers";

/**
 * What a source offers, where its settings and local files tell. Nothing is contacted or started.
 * Undefined where only the source itself can say. Rejects with a `SourceError`.
 */
export async function knownOffers(settings: SourceSettings, limits: Limits): Promise<Offer[] | undefined> {
  switch (settings.kind) {
    case "files":
      return filesOffers(settings);
    case "postgres":
    case "mysql":
      // Only descriptions depend on these.
      return sqlOffers(settings, { product: settings.kind, placeholder: String });
    case "http":
      return listWithoutRequest(settings, limits);
    case "openapi":
      return isWebAddress(settings.spec ?? "") ? undefined : listWithoutRequest(settings, limits);
    default:
      return undefined;
  }
}

async function listWithoutRequest(settings: SourceSettings, limits: Limits): Promise<Offer[]> {
  const ignore = () => {};
  const connection = await connect(settings, {
    clock: systemClock,
    limits: () => limits,
    onCredential: ignore,
    onOffersChanged: ignore,
    onEnded: ignore,
  });
  return connection.list().finally(() => connection.close());
}
