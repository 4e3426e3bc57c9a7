import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { CredentialsPage } from '@/components/accounts/credentials-page';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('accounts'))('signUp.title') };
}

export default function SignUpPage(): ReactNode {
  return <CredentialsPage purpose="signUp" />;
}
