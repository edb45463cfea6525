// Browser code may import this file.

/** The hosts that shell commands may contact unasked. `*.a.example` stands for every name under `a.example`. */
export const ALLOWED_HOSTS = [
  // Git hosts
  "github.com",
  "api.github.com",
  "codeload.github.com",
  "ssh.github.com",
  "*.githubusercontent.com",
  "gitlab.com",
  "bitbucket.org",
  "codeberg.org",
  // JavaScript
  "registry.npmjs.org",
  "registry.yarnpkg.com",
  "repo.yarnpkg.com",
  "npm.pkg.github.com",
  "jsr.io",
  "npm.jsr.io",
  "deno.land",
  "nodejs.org",
  // Python
  "pypi.org",
  "files.pythonhosted.org",
  "conda.anaconda.org",
  "repo.anaconda.com",
  "download.pytorch.org",
  // Rust and Go
  "crates.io",
  "index.crates.io",
  "static.crates.io",
  "static.rust-lang.org",
  "proxy.golang.org",
  "sum.golang.org",
  "go.dev",
  // The JVM
  "repo.maven.apache.org",
  "repo1.maven.org",
  "plugins.gradle.org",
  "services.gradle.org",
  "maven.google.com",
  "dl.google.com",
  // Other languages
  "rubygems.org",
  "index.rubygems.org",
  "packagist.org",
  "repo.packagist.org",
  "api.nuget.org",
  "pub.dev",
  "repo.hex.pm",
  "hackage.haskell.org",
  "cdn.cocoapods.org",
  "cloud.r-project.org",
  // Images and system packages
  "registry-1.docker.io",
  "auth.docker.io",
  "production.cloudflare.docker.com",
  "ghcr.io",
  "quay.io",
  "registry.terraform.io",
  "releases.hashicorp.com",
  "formulae.brew.sh",
  "deb.debian.org",
  "security.debian.org",
  "archive.ubuntu.com",
  "security.ubuntu.com",
  "dl-cdn.alpinelinux.org",
];

/** Files and folders in the home folder that hold credentials. */
export const CREDENTIALS_AT_HOME = [
  "~/.ssh",
  "~/.gnupg",
  "~/.aws",
  "~/.azure",
  "~/.config/gcloud",
  "~/.kube/config",
  "~/.docker/config.json",
  "~/.netrc",
  "~/.git-credentials",
  "~/.config/gh/hosts.yml",
  "~/.config/glab-cli",
  "~/.npmrc",
  "~/.pypirc",
  "~/.gem/credentials",
  "~/.cargo/credentials",
  "~/.cargo/credentials.toml",
  "~/.m2/settings.xml",
  "~/.pgpass",
  "~/.my.cnf",
  "~/.vault-token",
  "~/.terraform.d/credentials.tfrc.json",
  "~/.password-store",
  "~/.local/share/keyrings",
  "~/Library/Keychains",
  "~/.claude/.credentials.json",
  "~/.codex/auth.json",
  "~/.gemini/oauth_creds.json",
  "~/.config/gatehouse",
];

/** Names of files that hold credentials in whichever folder they are. */
export const CREDENTIAL_NAMES = [
  ".env",
  ".env.local",
  ".env.*.local",
  ".env.production",
  ".env.prod",
  ".env.staging",
  "id_rsa",
  "id_dsa",
  "id_ecdsa",
  "id_ed25519",
  "*.p12",
  "*.pfx",
  "*.tfstate",
];

/** Whoever can change these can switch the hook off. A relative path is one in any project. */
export const PROTECTED_SETTINGS = [
  "~/.claude/settings.json",
  "~/.claude/settings.local.json",
  ".claude/settings.json",
  ".claude/settings.local.json",
  "~/.config/gatehouse",
  "/etc/claude-code",
  "/Library/Application Support/ClaudeCode",
];

/** The same for Codex and Gemini CLI. */
export const SETTINGS_OF_OTHER_HOSTS = [
  ".codex/hooks.json",
  ".codex/config.toml",
  "/etc/codex",
  ".gemini/settings.json",
  "/etc/gemini-cli",
];
