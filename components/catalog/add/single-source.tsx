"use client";

import { useRouter } from "next/navigation";
import { Card } from "@/components/ui/section";
import type { Draft } from "../forms/source-form";
import { sourceForms } from "../forms/source-forms";
import { setupPath } from "../paths";
import { type AddingProps, NewSourceForm } from "./new-source-form";

interface SingleSourceProps extends AddingProps {
  /** Which form to show. Without it, the one that fits `initial`. */
  formId?: string;
  initial?: { name: string; settings: Draft };
}

export function SingleSource({ formId, ...props }: SingleSourceProps) {
  const router = useRouter();
  const form = sourceForms.find(({ id, fitsDraft }) =>
    props.initial ? fitsDraft(props.initial.settings) : id === formId,
  );
  if (!form) return null;

  return (
    <Card className="max-w-3xl">
      <NewSourceForm
        {...props}
        form={form}
        onConnected={(id) => router.push(setupPath(form.fixedSettings ? "grant" : "confirm", [id]))}
        onDiscarded={() => router.push("/catalog")}
      />
    </Card>
  );
}
