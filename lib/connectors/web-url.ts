import { z } from "zod";

export const webUrlSchema = z
  .url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" })
  .refine((url) => !/^[^/]*\/\/[^/?]*[{}]/.test(url), "must name its host in full: no argument can set it");
