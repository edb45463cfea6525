import { unescape as decode } from "node:querystring";
import { consolePage } from "@/app/_console/console-page";
import { SavedRule } from "@/components/policy/editor/saved-rule";
import { may } from "@/lib/core/actor";
import { reviewRule } from "@/lib/policy/review";
import { listScopeNames, openRule } from "@/lib/policy/views";
import { removeRuleAction } from "../../actions";
import { editorActions } from "../../editor-actions";

export const metadata = { title: "Rule" };

export default consolePage<{ name: string }>("see the policy", async ({ context, actor, params }) => {
  const rule = await openRule(context, actor, decode(params.name));
  return (
    <SavedRule
      current={rule && { rule, review: await reviewRule(context, actor, { rule: rule.text }) }}
      names={await listScopeNames(context, actor)}
      manages={may(actor, "manage the policy")}
      actions={editorActions}
      remove={removeRuleAction}
    />
  );
});
