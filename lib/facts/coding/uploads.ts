import { hasArgument, lineOf, type Step } from "../shell/step";
import { isGitPush } from "./deeds";
import { isOwnMachine } from "./hosts";
import { publishes } from "./shipping/publishing";

/** These name no host, since each has a service of its own. */
const SHARING_LINES = [
  /^(gh gist (create|edit)|glab snippet create) /,
  /^((croc|wormhole) send|ffsend upload|ngrok (http|tcp)|cloudflared tunnel) /,
  /^rclone (copy|copyto|sync|move|moveto) \S+ \S*:/,
];

/** Whether it sends another machine more than a request to read. A push and a `publish` are judged as themselves. */
export function uploads(step: Step, hosts: string[]): boolean {
  const line = lineOf(step);
  if (SHARING_LINES.some((pattern) => pattern.test(line))) return true;
  if (/^(gh|glab) api /.test(line)) return changesThroughApi(step);
  if (hosts.length === 0) return step.uploads && /mail|mutt/.test(step.program);
  if (isGitPush(step) || publishes(step) || hosts.every(isOwnMachine)) return false;
  return (
    step.uploads || (/^(curl|wget)$/.test(step.program) && !/^(GET|HEAD)$/i.test(methodOf(step) ?? "GET"))
  );
}

function changesThroughApi(step: Step): boolean {
  if (step.words.includes("graphql")) return hasArgument(step, /\bmutation\b|=@|^--input/);
  const method = methodOf(step);
  return method ? method.toUpperCase() !== "GET" : hasArgument(step, /^(-[fF]|--(raw-)?field|--input)/);
}

function methodOf({ args }: Step): string | undefined {
  const line = args.map(({ text }) => text).join(" ");
  return /(?:^| )(?:-[a-zA-Z]{0,8}X ?|--(?:method|request)[= ])(\S+)/.exec(line)?.[1];
}
