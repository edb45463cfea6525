import { z } from "zod";

export const PROFILE_PATH = "/api/v1/hooks/claude-code/profile";

/** What a host's own settings need to know of an agent's policy. It names no rule. */
export const profileSchema = z.object({
  agent: z.string(),
  granted: z.boolean().describe("Whether it is granted `claude-code__*`. If not, the lists are empty."),
  waitSeconds: z.number(),
  allowedDomains: z.array(z.string()).describe("The hosts that shell commands may reach."),
  credentialFiles: z
    .array(z.string())
    .describe("Files and folders that must not be read. A bare name stands for that file in any folder."),
  protectedSettings: z.array(z.string()).describe("Files and folders that must not be changed."),
});

export type Profile = z.infer<typeof profileSchema>;
