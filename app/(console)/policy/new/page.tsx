import { LayoutGrid } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { RuleEditor } from "@/components/policy/editor/rule-editor";
import { TemplateGrid } from "@/components/policy/template-grid";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { PageHeader } from "@/components/ui/page-header";
import { fromDraft, toDraft } from "@/lib/policy/builder/draft";
import { templates } from "@/lib/policy/builder/templates";
import { startingRuleFor } from "@/lib/policy/coding/view";
import { reviewRule } from "@/lib/policy/review";
import { listScopeNames } from "@/lib/policy/views";
import { editorActions } from "../editor-actions";

export const metadata = { title: "New rule" };

export default consolePage("manage the policy", async ({ context, actor, query }) => {
  const template = templates.find(({ rule }) => rule.name === query.template);
  const start = toDraft(template?.rule ?? startingRuleFor(query) ?? { name: "", tools: [], verdict: "hold" });
  return (
    <>
      <PageHeader
        back={{ label: "Policy", href: "/policy" }}
        title="New rule"
        description={template && `From the template “${template.title}”. ${template.advice}`}
        actions={
          <Dialog
            key={query.template}
            wide
            title="Start from a template"
            trigger={
              <Button>
                <LayoutGrid aria-hidden />
                Templates
              </Button>
            }
          >
            <TemplateGrid />
          </Dialog>
        }
      />
      <RuleEditor
        key={start.name}
        start={start}
        firstReview={await reviewRule(context, actor, { rule: fromDraft(start).text })}
        names={await listScopeNames(context, actor)}
        actions={editorActions}
      />
    </>
  );
});
