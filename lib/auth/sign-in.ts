import { z } from "zod";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { describeDevice } from "./device";
import { linkToken, unusableLink } from "./links";
import { LONGEST_PASSWORD } from "./password-rules";
import { verifyPassword } from "./passwords";
import { SESSION_LIFETIME } from "./sessions";
import { mayUsePassword } from "./sso-settings";
import { throttled } from "./throttle";
import { emailAddress } from "./user-fields";

const credentials = z.object({ email: emailAddress, password: z.string().max(LONGEST_PASSWORD) });

const demoLink = z.object({ link: linkToken });

export interface Client {
  address: string;
  userAgent: string;
}

/** next-auth reads its origin only from the environment. Call this before Next loads. */
export function prepareSignIn(context: Pick<Context, "site">): void {
  process.env.NEXTAUTH_URL = context.site.url;
}

/** Returns the new session's id. An unknown, invited or disabled account is refused just as a wrong password is. */
export async function signIn(context: Context, input: unknown, client: Client): Promise<string> {
  const link = context.demo && demoLink.safeParse(input).data?.link;
  if (link !== undefined) return signInToDemo(context, link, client);
  const { email, password } = parseInput(credentials, input);

  const sessionId = await throttled(context, { email, address: client.address }, async () => {
    const user = await context.db.user.findFirst({ where: { email, disabledAt: null } });
    const matches = await verifyPassword(password, user?.passwordHash);
    if (!user || !matches) return undefined;
    if (await mayUsePassword(context, user)) return openSession(context, user, client);
    throw new GatehouseError("FORBIDDEN", "Passwords are switched off. Use single sign-on.");
  });
  if (!sessionId) throw new GatehouseError("UNAUTHENTICATED", "The email or the password is wrong.");
  return sessionId;
}

async function signInToDemo(context: Context, link: string, client: Client): Promise<string> {
  const id = context.demo?.redeemLink(link);
  const user = id && (await context.db.user.findUnique({ where: { id } }));
  const sessionId = user && (await openSession(context, user, client));
  if (!sessionId) throw unusableLink();
  return sessionId;
}

export function openSession(
  context: Context,
  user: { id: string; passwordHash: string | null },
  client: Client,
): Promise<string | undefined> {
  return context.recorder.transaction(async ({ db, record }) => {
    // The account may have been disabled or reset while the password was being checked.
    const unchanged = await db.$executeRaw`
      SELECT FROM users
      WHERE id = ${user.id} AND password_hash IS NOT DISTINCT FROM ${user.passwordHash}
        AND disabled_at IS NULL FOR SHARE`;
    if (unchanged === 0) return undefined;

    const now = context.clock.now();
    const id = newId("ses", now);
    await db.session.deleteMany({ where: { userId: user.id, expiresAt: { lte: new Date(now) } } });
    await db.session.create({
      data: {
        id,
        userId: user.id,
        device: describeDevice(client.userAgent),
        createdAt: new Date(now),
        expiresAt: new Date(now + SESSION_LIFETIME),
      },
    });
    record({
      kind: "session.started",
      actorId: user.id,
      data: { userId: user.id, sessionId: id, via: "console" },
    });
    return id;
  });
}
