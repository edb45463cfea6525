/** @type {import("next").NextConfig} */
export default {
  // Left external, these are reached through symbolic links in .next, which `npm pack` drops.
  transpilePackages: ["pg", "@prisma/client"],
  // Without this, a lockfile in a folder above the checkout would be taken for the project's.
  turbopack: { root: import.meta.dirname },
  // `npm test` checks types. A build need not do it again.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  poweredByHeader: false,
  devIndicators: false,
  // In development, Next would print each URL and the input of each action, passwords included.
  logging: false,
  agentRules: false,
  // Lets a page answer 403 with `forbidden()`.
  experimental: { authInterrupts: true },
};
