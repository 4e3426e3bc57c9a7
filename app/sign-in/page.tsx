import type { Metadata } from 'next';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { CredentialsPage } from '@/components/accounts/credentials-page';
import { readQuery, type QueryProps } from '@/lib/dashboard/query';

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('accounts'))('signIn.title') };
}

export default async function SignInPage(props: QueryProps): Promise<ReactNode> {
  return <CredentialsPage purpose="signIn" next={(await readQuery(props, 'next')).next} />;
}
