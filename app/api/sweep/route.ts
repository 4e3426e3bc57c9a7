export { apiRoute as GET, apiRoute as POST } from '@/lib/server/next-mount';

export const maxDuration = 60;
