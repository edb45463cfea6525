"use client";

import { type ReactNode, useState } from "react";
import { Dialog, DialogClose, type DialogProps } from "./dialog";
import { Form, FormActions, type FormProps, SubmitButton } from "./form";

type FormDialogProps<Value> = Omit<DialogProps, "children"> &
  Omit<FormProps<Value>, "children" | "className" | "resetOnSuccess"> & {
    /** The label of the button that sends it. */
    submit: string;
    danger?: boolean;
    /** Keeps the dialog open after success, to show something such as a new token. */
    renderResult?(value: Value): ReactNode;
    children?: ReactNode;
  };

/** A dialog around one form, which closes when the action succeeds. */
export function FormDialog<Value>(props: FormDialogProps<Value>) {
  const { title, description, trigger, wide, submit, danger, renderResult, children } = props;
  const [openedByTrigger, setOpenedByTrigger] = useState(false);
  const [result, setResult] = useState<{ value: Value }>();

  function setOpen(open: boolean) {
    setOpenedByTrigger(open);
    setResult(undefined);
    props.onOpenChange?.(open);
  }

  function succeed(value: Value) {
    // A dialog that was closed while it waited opens again, or its token would never be seen.
    setOpen(renderResult !== undefined);
    if (renderResult) setResult({ value });
    props.onSuccess?.(value);
  }

  return (
    <Dialog
      title={title}
      description={result ? undefined : description}
      trigger={trigger}
      wide={wide}
      open={props.open ?? openedByTrigger}
      onOpenChange={setOpen}
    >
      {result ? (
        <div className="flex flex-col gap-4">
          {renderResult?.(result.value)}
          <FormActions>
            <DialogClose>Done</DialogClose>
          </FormActions>
        </div>
      ) : (
        <Form
          action={props.action}
          values={props.values}
          toInput={props.toInput}
          success={props.success}
          onSuccess={succeed}
        >
          {children}
          {/* In a form that is taller than the screen, the buttons stay in view. */}
          <div className="sticky -bottom-5 z-10 -mx-5 -mt-2 -mb-5 bg-raised px-5 pt-2 pb-5">
            <FormActions>
              <DialogClose />
              <SubmitButton variant={danger ? "danger" : "primary"}>{submit}</SubmitButton>
            </FormActions>
          </div>
        </Form>
      )}
    </Dialog>
  );
}

/** Asks before something that is hard to undo. `description` says what will happen; the focus starts on Cancel. */
export function ConfirmDialog<Value>(props: FormDialogProps<Value> & { description: ReactNode }) {
  return <FormDialog danger {...props} />;
}
