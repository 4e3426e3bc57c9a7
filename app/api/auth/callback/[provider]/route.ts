export { providerCallbackRoute as GET } from '@/lib/auth/next-auth';
