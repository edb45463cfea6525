import type { ReactNode } from "react";
import { countOf } from "@/components/catalog/labels";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/section";
import type { ItemList, MaskingView } from "@/lib/masking/admin/views";
import type { Choice, MaskingSettings } from "@/lib/masking/settings";
import { type Editing, ExceptionsDialog, ItemDialog, RemoveDialog } from "./edit-dialogs";
import { ActionBadge, labelOfType } from "./labels";

/** Only for someone who may change the settings here. */
type Editable = { editing: Editing; settings: MaskingSettings };

export function SettingsSections({ view, editable }: { view: MaskingView; editable?: Editable }) {
  return (
    <>
      <ListSection
        title="Choices"
        description="Of those that match a value, the one with the most conditions wins, and among equals the strictest."
        empty="None yet. Personal data is partly masked, and secrets are fully hidden."
        list="choices"
        editable={editable}
        rows={view.choices.map((choice) => ({
          badge: <ActionBadge action={choice.action} />,
          title: describeTypes(choice),
          detail: describeScope(choice),
        }))}
      />
      <div className="grid items-start gap-x-8 gap-y-6 lg:grid-cols-2">
        <ListSection
          title="Patterns"
          description="Your own kinds of value, by their form."
          list="patterns"
          editable={editable}
          rows={view.patterns.map(({ name, regex, secret }) => ({
            title: (
              <>
                {name} {secret && <Badge>Secret</Badge>}
              </>
            ),
            detail: <span className="font-mono">{regex}</span>,
          }))}
        />
        <ListSection
          title="Dictionaries"
          description="Words to mask wherever they appear."
          list="dictionaries"
          editable={editable}
          rows={view.dictionaries.map(({ name, wordCount }) => ({
            title: name,
            detail: countOf(wordCount, "word"),
          }))}
        />
        <Section
          title="Exceptions"
          description="Values that are never masked, unless secret."
          actions={
            editable && (
              <ExceptionsDialog editing={editable.editing} exceptions={editable.settings.exceptions} />
            )
          }
        >
          <Summary>{view.exceptionCount > 0 ? countOf(view.exceptionCount, "value") : "None yet."}</Summary>
        </Section>
        <ListSection
          title="Restored arguments"
          description="Where a pseudonym becomes its value again."
          empty="None yet. Only lookups on internal sources restore them."
          list="restoreIn"
          editable={editable}
          rows={view.restoreIn.map(({ tools, arguments: names }) => ({
            title: names.join(", "),
            detail: <span className="font-mono">{tools.join(", ")}</span>,
          }))}
        />
      </div>
    </>
  );
}

interface ListSectionProps {
  title: string;
  description: string;
  empty?: string;
  list: ItemList;
  editable?: Editable;
  rows: { badge?: ReactNode; title: ReactNode; detail: ReactNode }[];
}

function ListSection({ title, description, empty = "None yet.", list, editable, rows }: ListSectionProps) {
  const numbered = rows.map((row, position) => ({
    ...row,
    position,
    item: editable?.settings[list][position],
  }));
  return (
    <Section
      title={title}
      description={description}
      actions={editable && <ItemDialog editing={editable.editing} list={list} />}
    >
      {rows.length === 0 ? (
        <Summary>{empty}</Summary>
      ) : (
        <ul aria-label={title} className="divide-y rounded-lg border">
          {numbered.map(({ badge, title, detail, position, item }) => (
            <li key={position} className="flex items-center gap-1 px-3 py-2">
              {badge && <span className="flex w-22 shrink-0">{badge}</span>}
              <div className="wrap-anywhere min-w-0 flex-1">
                <p className="font-medium">{title}</p>
                <p className="text-muted text-xs leading-5">{detail}</p>
              </div>
              {editable && item && (
                <>
                  <ItemDialog editing={editable.editing} list={list} existing={{ item, position }} />
                  <RemoveDialog editing={editable.editing} list={list} position={position} />
                </>
              )}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function Summary({ children }: { children: ReactNode }) {
  return <p className="rounded-lg border px-3 py-2.5 text-muted">{children}</p>;
}

function describeTypes({ types, holds }: Choice): string {
  if (holds) return `Taken as: ${labelOfType(holds)}`;
  return types?.map(labelOfType).join(", ") ?? "All personal data";
}

function describeScope({ sources, tools, fields, agents }: Choice): string {
  const conditions = Object.entries({ Fields: fields, Sources: sources, Tools: tools, Agents: agents });
  return (
    conditions.flatMap(([label, names]) => (names ? `${label}: ${names.join(", ")}` : [])).join(" · ") ||
    "Everywhere"
  );
}
