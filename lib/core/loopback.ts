const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|::1|\[::1\])$/i;

/** Whether what is sent to this host stays on the machine. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}
