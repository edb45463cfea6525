"use client";

import type { Action } from "./action-result";
import { Button, type ButtonProps } from "./button";
import { useAction } from "./use-action";

type ActionButtonProps = ButtonProps & { action: Action; values?: object; success?: string };

/** Runs a server action at one click. */
export function ActionButton({ action, values, success, ...props }: ActionButtonProps) {
  const { run, pending } = useAction(action, { success });
  return <Button {...props} pending={pending} onClick={() => run(values)} />;
}
