import { createResetLink } from "@/lib/agents/personal";
import { commandLineActor } from "@/lib/core/actor";
import type { ResetPasswordCommand } from "./arguments";
import type { Invocation } from "./storage";
import { visitInstallation } from "./visit";

export async function resetPassword({ email, dataDir }: ResetPasswordCommand, invocation: Invocation) {
  const context = await visitInstallation(dataDir, invocation);
  const link = await createResetLink(context, commandLineActor, { email });
  console.error(`While Gatehouse is running, this one-time link sets the password of ${email}:`);
  console.log(link);
}
