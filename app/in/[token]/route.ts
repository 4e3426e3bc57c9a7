export { relayRoute as GET, relayRoute as POST } from '@/lib/server/next-mount';
