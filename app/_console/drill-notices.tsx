import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { findJustDecided } from "@/lib/drills/catch-rate";
import { getDrillSettings } from "@/lib/drills/schedule";

/** Announces the practice, and discloses a drill that the person has just decided. */
export async function DrillNotices({ context, actor }: { context: Context; actor: Actor }) {
  const [{ oneIn }, drill] = await Promise.all([getDrillSettings(context), findJustDecided(context, actor)]);
  return (
    <>
      {oneIn !== null && (
        <p className="text-muted text-xs">
          Drills are on. Now and then a request here is a bad one, made for practice. It cannot run, and you
          are told as soon as you decide. Each person’s catch rate is shown under{" "}
          <Link href="/fatigue#drills" className="link">
            Fatigue
          </Link>
          .
        </p>
      )}
      {drill && (
        <Notice tone="accent" title={`About your decision on ${drill.tool}`}>
          {drill.message} {drill.tell}
        </Notice>
      )}
    </>
  );
}
