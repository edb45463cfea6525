import { EventSourceParserStream } from "eventsource-parser/stream";

/** `changed` also means that the connection is up. */
export type News = "changed" | "offline";

const NAME = "gatehouse-changes";
const RETRY_MS = 1000;
/** The server speaks every 15 seconds, so this much silence is a dead connection. */
const SILENCE_MS = 40_000;

/**
 * Hears of changes until `signal` aborts. Over HTTP/1.1 a browser opens only six connections to a host, so the
 * tab that holds a lock listens for all of them. Where there are no locks (plain HTTP to another machine), each
 * caller listens for itself.
 */
export function followChanges(signal: AbortSignal, hear: (news: News) => void): void {
  if (!("locks" in navigator)) {
    void listen(signal, hear);
    return;
  }

  const tabs = new BroadcastChannel(NAME);
  let lastRelayed: News | undefined;
  signal.addEventListener("abort", () => tabs.close());
  tabs.onmessage = ({ data }: MessageEvent<News | "joined">) => {
    if (data !== "joined") hear(data);
    else if (lastRelayed) tabs.postMessage(lastRelayed);
  };
  tabs.postMessage("joined");

  function relay(news: News) {
    lastRelayed = news;
    tabs.postMessage(news);
    hear(news);
  }
  // The request rejects when it is aborted while another tab holds the lock.
  navigator.locks.request(NAME, { signal }, () => listen(signal, relay)).catch(() => {});
}

async function listen(signal: AbortSignal, hear: (news: News) => void): Promise<void> {
  while (!signal.aborted) {
    const ending = await readStream(signal, () => hear("changed")).catch(() => "lost");
    if (signal.aborted) return;
    // Refreshing a page whose session has ended leads to the sign-in page.
    hear(ending === "signed out" ? "changed" : "offline");
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function readStream(signal: AbortSignal, onChange: () => void): Promise<"signed out" | "lost"> {
  const silence = new AbortController();
  let watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
  try {
    const response = await fetch("/api/console/changes", {
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (response.status === 401) return "signed out";
    if (!response.ok || !response.body) return "lost";

    const events = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream());
    const reader = events.getReader();
    for (;;) {
      const { value } = await reader.read();
      if (!value) return "lost";
      if (value.data === "signed out") return "signed out";
      if (value.data === "changed") onChange();
      clearTimeout(watchdog);
      watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
    }
  } finally {
    clearTimeout(watchdog);
  }
}
