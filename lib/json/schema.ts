import { z } from "zod";
import { isJsonObject, type JsonObject } from "./value";

/** Passes the object on as it is: a copy could lose a `__proto__` key or an exact number. */
export const jsonObjectSchema = z
  .custom<JsonObject>(isJsonObject, "must be an object")
  .meta({ type: "object" });
