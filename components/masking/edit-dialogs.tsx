"use client";

import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import type { ItemList, Names } from "@/lib/masking/admin/views";
import { type Item, itemForms, linesOf } from "./item-fields";

export interface Editing {
  action: Action;
  version: number;
  names: Names;
}

interface ItemProps<List extends ItemList> {
  editing: Editing;
  list: List;
  /** Left out for a new item. */
  existing?: { item: Item<List>; position: number };
}

export function ItemDialog<List extends ItemList>({ editing, list, existing }: ItemProps<List>) {
  const { noun, Fields, read } = itemForms[list];
  const trigger = existing ? (
    <Button variant="ghost" size="icon" aria-label={`Edit ${noun} ${existing.position + 1}`}>
      <Pencil aria-hidden />
    </Button>
  ) : (
    <Button size="sm" aria-label={`Add ${noun}`}>
      <Plus aria-hidden />
      Add
    </Button>
  );
  return (
    <FormDialog
      title={`${existing ? "Edit" : "New"} ${noun}`}
      trigger={trigger}
      wide={list === "choices"}
      action={editing.action}
      values={{ list, position: existing?.position }}
      toInput={(data) => ({ version: data.get("version"), item: read(data) })}
      submit="Save"
    >
      <AsOpened version={editing.version}>
        <Fields item={existing?.item} names={editing.names} />
      </AsOpened>
    </FormDialog>
  );
}

export function RemoveDialog({
  editing,
  list,
  position,
}: {
  editing: Editing;
  list: ItemList;
  position: number;
}) {
  const { noun } = itemForms[list];
  return (
    <ConfirmDialog
      title={`Remove this ${noun}?`}
      description="It stops applying within a second."
      trigger={
        <Button variant="ghost" size="icon" aria-label={`Remove ${noun} ${position + 1}`}>
          <Trash2 aria-hidden />
        </Button>
      }
      action={editing.action}
      values={{ list, position }}
      submit="Remove"
    >
      <AsOpened version={editing.version} />
    </ConfirmDialog>
  );
}

export function ExceptionsDialog({ editing, exceptions }: { editing: Editing; exceptions: string[] }) {
  return (
    <FormDialog
      title="Exceptions"
      trigger={
        <Button size="sm" aria-label="Edit exceptions">
          <Pencil aria-hidden />
          Edit
        </Button>
      }
      action={editing.action}
      values={{ list: "exceptions" }}
      toInput={(data) => ({ version: data.get("version"), values: linesOf(data, "exceptions") })}
      submit="Save"
    >
      <AsOpened version={editing.version}>
        <Field
          label="Values"
          name="exceptions"
          hint="One a line. *@example.com is every address at that domain."
        >
          <Textarea rows={8} defaultValue={exceptions.join("\n")} autoComplete="off" spellCheck={false} />
        </Field>
      </AsOpened>
    </FormDialog>
  );
}

/** The page refreshes itself under an open dialog, which must keep the version and the values that it started from. */
function AsOpened(props: { version: number; children?: ReactNode }) {
  const [{ version, children }] = useState(props);
  return (
    <>
      <input type="hidden" name="version" value={version} />
      {children}
    </>
  );
}
