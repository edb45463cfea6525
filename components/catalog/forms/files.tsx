import { Checkbox } from "@/components/ui/field";
import { TextSetting } from "./controls";
import { type FieldsProps, formOfKind } from "./source-form";
import { useTyped } from "./use-typed";

export const filesForm = formOfKind("files", "Folder", FilesFields);

function FilesFields({ initial, onChange }: FieldsProps) {
  const [typed, edit] = useTyped(
    { root: String(initial?.root ?? ""), readOnly: Boolean(initial?.readOnly) },
    ({ root, readOnly }) => onChange({ kind: "files", root: root.trim(), readOnly: readOnly || undefined }),
  );

  return (
    <>
      <TextSetting
        label="Root folder"
        setting="root"
        hint="Its full path on Gatehouse’s machine. Neither .. nor a link leads out of it."
        placeholder="/srv/documents"
        required
        value={typed.root}
        onChange={(root) => edit({ root })}
      />
      <Checkbox
        label="Read-only"
        hint="Offers list, read and search, without write, move and delete."
        checked={typed.readOnly}
        onChange={(event) => edit({ readOnly: event.target.checked })}
      />
    </>
  );
}
