import { Field } from "@/components/ui/field";
import { TagInput } from "@/components/ui/tag-input";
import type { Draft } from "@/lib/policy/builder/draft";
import { codingRuleNames } from "@/lib/policy/coding/rules";
import type { Editing } from "./editing";

/** Shown for a rule that was started from the default coding policy, or that came from a file with these keys. */
export function CodingFields({ editing: { draft, update, faultAt } }: { editing: Editing }) {
  const { replaces, hosts } = draft;
  return (
    <>
      {replaces && (
        <Field
          label="Built-in rules to replace"
          error={faultAt("replaces")}
          hint="This rule matches only the calls that one of these does, and gives them its verdict instead."
        >
          <TagInput
            values={replaces}
            choices={codingRuleNames}
            onChange={(names) => update({ replaces: names as Draft["replaces"] })}
          />
        </Field>
      )}
      {hosts && (
        <Field
          label="Hosts to allow"
          error={faultAt("hosts")}
          hint="Commands may contact these unasked. Uploads to them are still held."
        >
          <TagInput
            values={hosts}
            choices={[]}
            placeholder="npm.example.com or *.example.com"
            onChange={(values) => update({ hosts: values })}
          />
        </Field>
      )}
    </>
  );
}
