import { z } from "zod";
import { CLAUDE_CODE_TOOLS } from "@/lib/catalog/coding/names";
import { SECOND } from "@/lib/core/clock";
import { setupFailed } from "@/lib/core/errors";
import { printable } from "./printable";
import { PROFILE_PATH, type Profile, profileSchema } from "./profile";

const ANSWER_WITHIN = 10 * SECOND;

const refusalSchema = z.object({ error: z.object({ message: z.string() }) });

/** Fails, with the cause, unless the gate takes the token and its agent may use Claude Code's tools. */
export async function fetchProfile(url: string, token: string): Promise<Profile> {
  const response = await fetch(url + PROFILE_PATH, {
    headers: { authorization: `Bearer ${token}` },
    redirect: "manual",
    signal: AbortSignal.timeout(ANSWER_WITHIN),
  }).catch((error) => {
    const cause = error.cause?.code ?? "no answer";
    throw setupFailed(`Cannot reach a gate at ${url} (${cause}). Start it, or give its --url.`);
  });
  const body = await response.json().catch(() => undefined);
  const { data: profile } = profileSchema.safeParse(body);
  if (profile?.granted) return profile;
  if (profile) {
    const agent = JSON.stringify(printable(profile.agent));
    throw setupFailed(
      `The agent ${agent} is not granted ${CLAUDE_CODE_TOOLS}. Grant it on the agent's page.`,
    );
  }

  const refusal = refusalSchema.safeParse(body).data?.error.message;
  throw setupFailed(
    refusal && response.status !== 404
      ? `The gate at ${url} refused: ${printable(refusal)}`
      : `What answers at ${url} (HTTP ${response.status}) is not a Gatehouse that serves hooks.`,
  );
}
