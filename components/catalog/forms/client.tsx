import { formOfKind, type SourceForm } from "./source-form";

export const clientForm: SourceForm = {
  ...formOfKind("client", "Application", ClientFields),
  fixedSettings: { kind: "client" },
};

function ClientFields() {
  return (
    <p className="text-muted">
      For functions that an application runs itself, with the SDK or the REST API. Gatehouse judges each call
      and inspects its result, and has nothing to connect to. The first tools that are registered are pinned,
      and later ones wait for review.
    </p>
  );
}
