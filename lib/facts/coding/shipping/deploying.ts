import { setOf } from "../../shell/programs/usage";
import { lineOf, type Step } from "../../shell/step";

/** Programs that manage something hosted. The first word that is either kind of verb says what they do. */
const OPERATORS = setOf(`
  kubectl oc helm helmfile kn istioctl argocd flux skaffold terraform tofu terragrunt pulumi cdk aws-cdk cdktf sam
  serverless sls sst vercel netlify netlify-cli ntl wrangler firebase firebase-tools fly flyctl heroku railway aws az
  azd func gcloud gsutil doctl eksctl amplify eb kamal nomad cf ibmcloud oci hcloud s3cmd eas`);
const CHANGING = setOf(`
  deploy redeploy publish up apply install upgrade uninstall rollback promote release create delete destroy down remove
  rm rb mb update set unset put add patch replace edit scale restart undo drain cordon taint label annotate expose
  autoscale start stop terminate reboot modify attach detach import push upload submit invoke register deregister reset
  execute enable disable bootstrap launch`);
export const LOOKING = setOf(`
  get list ls describe show logs log status view plan preview diff validate init fmt lint template synth build package
  test dev local emulators version help whoami info config configure login auth repo dependency dep plugin components
  extension wait top explain output history search pull tail generate new completion exec kustomize link inspect
  kubeconfig`);
const COPYING = setOf("cp sync rsync mv");

/** Whatever their verbs usually mean. */
const LOCAL_LINES = /^(helm create|aws eks update-kubeconfig|aws configure|firebase emulators:\S+) /;
const DEPLOYING_LINES = [
  /^(surge|gh-pages|ansible-playbook) /,
  /^vercel (\.\S* )?$/,
  /^(kubectl|oc|skaffold|nomad|nomad job) run /,
  /^(argocd app|helmfile) sync /,
  /^(gh|glab) (repo (create|delete|archive|rename|edit)|(pr|mr) merge|workflow run) /,
  /^(gh|glab) (secret|variable|ssh-key|gpg-key) (set|add|delete|remove) /,
  /^docker (stack|service) (deploy|create|update|rm) /,
  /^(supabase (db push|secrets set)|deno deploy) /,
  /^git push (heroku|dokku|\S+ (\S*:)?gh-pages) /,
];

export function deploys(step: Step): boolean {
  const line = lineOf(step);
  if (DEPLOYING_LINES.some((pattern) => pattern.test(line))) return true;
  if (!OPERATORS.has(step.program) || LOCAL_LINES.test(line)) return false;

  // The first word of `aws` is a service, such as `logs`.
  const words = step.words.slice(step.program === "aws" ? 1 : 0);
  for (const [position, word] of words.entries()) {
    if (COPYING.has(word)) return words.slice(position + 2).some((target) => /:|^\$/.test(target));
    // As in `hosting:channel:deploy` and `create-bucket`.
    const verb = (word.includes(":") ? word.split(":").at(-1) : word.split("-")[0]) ?? "";
    if (LOOKING.has(verb)) return false;
    if (CHANGING.has(verb) || word.startsWith("run-")) return true;
  }
  return false;
}
