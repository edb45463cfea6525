"use client";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/section";
import { type Choice, choose, useChoice } from "./choice";

const explanations: Record<Choice, string> = {
  on: "On in this browser, while the console is open in a tab.",
  off: "Off in this browser.",
  blocked: "This browser blocks notifications from Gatehouse. Allow them in its site settings, and reload.",
  unavailable: "This browser offers no notifications here. Most need HTTPS for them.",
};

export function BrowserNotificationSwitch() {
  const choice = useChoice();
  return (
    <Card className="flex items-center justify-between gap-4">
      <p aria-live="polite">{explanations[choice]}</p>
      {(choice === "on" || choice === "off") && (
        <Button onClick={() => choose(choice === "off")}>Turn {choice === "on" ? "off" : "on"}</Button>
      )}
    </Card>
  );
}
