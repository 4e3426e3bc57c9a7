import type { NextConfig } from 'next';
import createNextIntlPlugin from 'next-intl/plugin';

const config: NextConfig = {
  poweredByHeader: false,
  // A provider would not follow the redirect from a relay URL that ends in a slash.
  skipTrailingSlashRedirect: true,
  // Otherwise Next rewrites 127.0.0.1 to localhost, and sign-in with a provider ends on a host without its cookies.
  skipProxyUrlNormalize: true,
  // A browser asks for this whenever a page names no icon, as for a moment during a navigation.
  rewrites: async () => [{ source: '/favicon.ico', destination: '/icon.svg' }],
  // No page has an image to resize, so the route that would is not offered to strangers.
  images: { unoptimized: true },
  serverExternalPackages: ['fs-native-extensions', 'inngest', 'undici', '@prisma/adapter-pg'],
  outputFileTracingIncludes: { '/*': ['./prisma/migrations/**', './samples/**'] },
  // npm test checks types, so that npm start need not.
  typescript: { ignoreBuildErrors: true },
  allowedDevOrigins: ['127.0.0.1'],
  // Development would otherwise print the arguments of server actions, passwords among them.
  logging: { serverFunctions: false },
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        { key: 'x-content-type-options', value: 'nosniff' },
        { key: 'x-frame-options', value: 'DENY' },
        { key: 'referrer-policy', value: 'same-origin' },
        { key: 'cross-origin-opener-policy', value: 'same-origin' },
        { key: 'cross-origin-resource-policy', value: 'same-origin' },
        { key: 'permissions-policy', value: 'camera=(), microphone=(), geolocation=(), payment=()' },
      ],
    },
  ],
};

export default createNextIntlPlugin('./lib/entry/dashboard/i18n-request.ts')(config);
