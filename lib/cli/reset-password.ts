import { createResetLink } from "@/lib/auth/set-password";
import { commandLineActor } from "@/lib/core/actor";
import { openContext } from "@/lib/runtime/context";
import { DEFAULT_HOST, type ResetPasswordCommand } from "./arguments";
import { recallSiteUrl } from "./site-url";
import { type Invocation, visitStorage } from "./storage";

export async function resetPassword({ email, dataDir }: ResetPasswordCommand, invocation: Invocation) {
  const storage = await visitStorage(dataDir, invocation);
  const site = { url: await recallSiteUrl(dataDir, invocation.environment), host: DEFAULT_HOST };
  const context = await openContext({ ...storage, site });
  invocation.lifetime.defer(context.close);

  const link = await createResetLink(context, commandLineActor, { email });
  console.error(`While Gatehouse is running, this one-time link sets the password of ${email}:`);
  console.log(link);
}
