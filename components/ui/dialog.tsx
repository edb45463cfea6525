"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactElement, type ReactNode, useRef } from "react";
import { Button } from "./button";
import { cn } from "./cn";

export interface DialogProps {
  title: string;
  description?: ReactNode;
  /** A `Button` that opens it. Leave it out to open the dialog from a menu, with `open`. */
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?(open: boolean): void;
  wide?: boolean;
  children: ReactNode;
}

/** A stray click outside does not close it, since it may hold typed text or a token that is shown once. */
export function Dialog({ title, description, trigger, open, onOpenChange, wide, children }: DialogProps) {
  const returnFocus = useReturnFocus();
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Scrim />
        <Primitive.Content
          {...(!trigger && returnFocus)}
          {...(!description && { "aria-describedby": undefined })}
          onInteractOutside={(event) => event.preventDefault()}
          className={cn(
            "overlay fixed inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] scroll-pb-20 overflow-y-auto p-5",
            wide ? "max-w-2xl" : "max-w-md",
          )}
        >
          <div className="wrap-anywhere mb-4 space-y-1">
            <Primitive.Title className="pr-8 font-semibold text-base tracking-tight">{title}</Primitive.Title>
            {description && (
              <Primitive.Description className="text-muted">{description}</Primitive.Description>
            )}
          </div>
          {children}
          <Primitive.Close asChild>
            <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-4 right-4">
              <X aria-hidden />
            </Button>
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function DialogClose({ children = "Cancel" }: { children?: ReactNode }) {
  return (
    <Primitive.Close asChild>
      <Button>{children}</Button>
    </Primitive.Close>
  );
}

export function Scrim() {
  return <Primitive.Overlay className="fixed inset-0 z-50 bg-scrim" />;
}

/** Props for a dialog with no trigger, which give the focus back to wherever it was. */
export function useReturnFocus() {
  const opener = useRef<Element>(null);
  return {
    onOpenAutoFocus() {
      opener.current = document.activeElement;
    },
    onCloseAutoFocus() {
      if (opener.current instanceof HTMLElement) opener.current.focus();
    },
  };
}
