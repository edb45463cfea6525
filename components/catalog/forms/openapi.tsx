import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { VisibleText } from "@/components/ui/visible-text";
import type { DocumentOutline } from "@/lib/connectors/openapi/outline";
import { isWebAddress } from "@/lib/connectors/openapi/settings";
import { fromTypedAccess, isAuthComplete, suggestAuth, toTypedAccess, wordsIn } from "./access";
import { AccessFields } from "./access-fields";
import { TextSetting } from "./controls";
import { DocumentFields, fromTypedDocument, type TypedDocument, toTypedDocument } from "./document-fields";
import { OperationPicker } from "./operation-picker";
import { type FieldsProps, formOfKind, KEPT_PLACEHOLDER } from "./source-form";
import { useTyped } from "./use-typed";

export const openapiForm = formOfKind("openapi", "OpenAPI", OpenapiFields);

function OpenapiFields({ initial, stored, readDocument, onChange }: FieldsProps) {
  const hasStoredUrl = initial?.url === null;
  const toUrl = (url: string) => url.trim() || (hasStoredUrl ? null : undefined);
  const [outline, setOutline] = useState<DocumentOutline>();
  const [typed, edit] = useTyped(
    {
      document: toTypedDocument(initial),
      url: "",
      operations: initial?.operations as string[] | undefined,
      carriers: (initial?.credentialParameters as string[] | undefined)?.join(" "),
      access: toTypedAccess(initial, stored),
    },
    ({ document, url, operations, carriers, access }) =>
      onChange({
        kind: "openapi",
        ...fromTypedDocument(document, initial),
        url: toUrl(url),
        operations,
        credentialParameters: carriers === undefined ? undefined : wordsIn(carriers),
        ...fromTypedAccess(access, initial, stored),
      }),
  );
  const reading = useAction(readDocument, { onSuccess: adopt, onError: () => setOutline(undefined) });

  function read(document: TypedDocument) {
    const place = fromTypedDocument(document, initial);
    // Only a download can need the credentials.
    const isDownload = place.spec === null || isWebAddress(String(place.spec));
    const access = isDownload &&
      isAuthComplete(typed.access, initial) && {
        url: toUrl(typed.url),
        ...fromTypedAccess(typed.access, initial, stored),
      };
    reading.run({ kind: "openapi", ...place, ...access });
  }

  /** Suggestions fill only a new source's blanks, and give way to the next document's. */
  function adopt(found: DocumentOutline) {
    setOutline(found);
    if (stored) return;
    const hasTypedSecret = (access: typeof typed.access) =>
      access.type !== "" && isAuthComplete(access, initial);
    edit(({ url, access }) => ({
      url: url && url !== outline?.server ? url : isWebAddress(found.server) ? found.server : "",
      access: hasTypedSecret(access) ? access : { ...access, ...suggestAuth(found.securitySchemes) },
    }));
  }

  const readStored = useEffectEvent(() => stored && read(typed.document));
  useEffect(() => void readStored(), []);

  const isSuggested = outline && !stored && typed.access.type === suggestAuth(outline.securitySchemes).type;
  const isNamed = Object.values(fromTypedDocument(typed.document, initial))[0] !== undefined;
  const needsServer = outline && !isWebAddress(outline.server) && !hasStoredUrl;

  return (
    <>
      <DocumentFields
        document={typed.document}
        initial={initial}
        onChange={(document) => edit({ document })}
        onGiven={read}
      />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <Button disabled={!isNamed} pending={reading.pending} onClick={() => read(typed.document)}>
          {stored ? "Re-import" : "Read the document"}
        </Button>
        <p className="wrap-anywhere min-w-0 flex-1 basis-48 text-muted text-xs">
          {outline?.title && <VisibleText text={`${outline.title}. `} className="font-medium text-ink" />}
          {stored
            ? "Once saved, tools that are new or differ wait for review, with their diffs."
            : "Pick operations from it, or leave them all."}
        </p>
      </div>
      {reading.error && <Notice tone="danger">{reading.error}</Notice>}
      {outline && (
        <OperationPicker
          operations={outline.operations}
          picked={typed.operations}
          onChange={(operations) => edit({ operations })}
        />
      )}
      <TextSetting
        label="Server URL"
        setting="url"
        hint={
          needsServer
            ? `The document names no host. Give one, with its base path ${outline.server || "if it has one"}.`
            : "Calls and credentials go here, base path included. Check that it is the one you mean."
        }
        inputMode="url"
        placeholder={hasStoredUrl ? `${stored?.target} … ${KEPT_PLACEHOLDER}` : "As the document says"}
        value={typed.url}
        onChange={(url) => edit({ url })}
      />
      <AccessFields
        access={typed.access}
        initial={initial}
        stored={stored}
        hint={isSuggested ? "As the document suggests." : undefined}
        onChange={(access) => edit({ access })}
      >
        <TextSetting
          label="Parameters that carry the credential"
          hint="Such as token, where no security scheme says so. Gatehouse fills them, and agents never see them."
          value={typed.carriers ?? ""}
          onChange={(carriers) => edit({ carriers: carriers || undefined })}
        />
      </AccessFields>
    </>
  );
}
