import { useEffect, useState } from "react";
import { Notice } from "@/components/ui/notice";

export function Progress() {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);

  return (
    <Notice
      action={
        <span aria-hidden className="tabular-nums">
          {seconds} s
        </span>
      }
    >
      Connecting and listing its tools…
      {seconds >= 5 && " A first start can be slow while a package downloads."}
    </Notice>
  );
}
