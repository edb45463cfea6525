import type { JsonObject } from "@/lib/json/value";
import type { CheckedWrite, Reader, Statement } from "../dialect";
import { effectChanged } from "../refusal";
import type { PreviewDialect } from "./dialect";
import { Inspector } from "./inspector";
import { followKeys, type Reached } from "./reach";
import { digestOfReach, digestOfRows, planChange, type Survey, survey } from "./survey";
import { isUnpinned } from "./unpinned";

const SALT = /^[0-9a-f]+$/;

/**
 * Measures the statement again inside its own serializable transaction, and throws unless it matches the guard.
 * Nothing can come between this and the write: MySQL has locked all that was read, and PostgreSQL writes from the
 * same snapshot or fails.
 */
export async function checkAgainst(
  guard: JsonObject,
  { reader, dialect, statement }: { reader: Reader; dialect: PreviewDialect; statement: Statement },
): Promise<CheckedWrite> {
  try {
    return await check(new Inspector(reader, dialect, statement), guard);
  } catch (error) {
    throw isUnpinned(error) ? effectChanged() : error;
  }
}

async function check(inspector: Inspector, guard: JsonObject): Promise<CheckedWrite> {
  const { salt } = guard;
  const { statement: change, dialect, template } = inspector;
  if (typeof salt !== "string" || !SALT.test(salt) || change.verb === "other") throw effectChanged();

  const plan = await planChange(inspector, change);
  if (plan.doubt) throw effectChanged();
  const surveyed = await survey(inspector, plan, salt, { lock: dialect.name === "mysql" });
  if (digestOfRows(surveyed) !== guard.rows) throw effectChanged();
  if (guard.reach) {
    const reached: Reached[] = [];
    await followKeys(inspector, plan.touched, salt, reached);
    if (digestOfReach(reached) !== guard.reach) throw effectChanged();
  }

  const { sql, marks } = plan.execution(salt);
  let sum = 0n;
  const addMark = (mark: string) => {
    sum += BigInt(mark);
  };
  return {
    statement: template.bind(sql),
    onMark: marks === "none" ? undefined : addMark,
    confirm(affectedRows) {
      const { touched } = surveyed;
      const isAll = affectedRows === touched.count;
      const isAsApproved =
        marks === "exact" || (marks === "unspared" && isAll)
          ? isAll && String(sum) === touched.sum
          : affectedRows <= mostAffectedBy(surveyed);
      if (!isAsApproved) throw effectChanged();
    },
  };
}

/** MySQL counts an overwritten row twice, and the rows of joined tables together, which says nothing of one table. */
function mostAffectedBy({ plan, touched, added }: Survey): number {
  const isComparable = plan.action !== "upsert" && plan.touched.length <= 1;
  return isComparable ? touched.count + added.count : Number.POSITIVE_INFINITY;
}
