import { z } from "zod";
import { groupName } from "@/lib/auth/user-fields";
import { secondsIn } from "@/lib/core/duration";

// Browser code may import this file.

const LONGEST_WAIT_SECONDS = 30 * 86_400;

const wait = z.string().refine((text) => {
  const seconds = secondsIn(text) ?? 0;
  return seconds >= 1 && seconds <= LONGEST_WAIT_SECONDS;
}, "must be a time such as 15m, 4h or 2d, of up to 30 days");

const groupList = z.array(groupName).min(1, "must name at least one group").max(50);

/** Who decides the calls that a rule holds. */
export const approversSchema = z
  .strictObject({
    group: groupName.optional(),
    /** A person in any one of them counts. */
    groups: groupList.optional(),
    quorum: z.number().int().min(1).max(20).optional(),
    /** True lets the agent's owner decide, and false bars them. Without it, they are like anyone else. */
    owner: z.boolean().optional(),
    /** The person at a coding agent's terminal decides, where its host can ask. Elsewhere any approver does. */
    terminal: z.boolean().optional(),
    expires: wait.optional(),
    escalate: z
      .strictObject({
        after: wait,
        to: z.union([groupName, groupList], "must be a group, or a list of groups"),
      })
      .optional(),
  })
  .superRefine(({ group, groups, quorum = 1, owner, terminal, expires = "", escalate }, context) => {
    const refuse = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
    if (group && groups) refuse(["groups"], "cannot stand beside group: list them all here");
    if (terminal && (group || groups || quorum > 1 || owner === false)) {
      refuse(
        ["terminal"],
        "lets one person at the terminal decide, so it cannot stand beside groups, a quorum or owner: false",
      );
    }
    if ((secondsIn(escalate?.after ?? "") ?? 0) >= (secondsIn(expires) ?? Infinity)) {
      refuse(["escalate", "after"], "must be sooner than expires");
    }
  });

export type Approvers = z.output<typeof approversSchema>;
