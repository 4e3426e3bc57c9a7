export { apiRoute as GET } from '@/lib/server/next-mount';
