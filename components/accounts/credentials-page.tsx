import { getTranslations } from 'next-intl/server';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { signInAction, signUpAction } from '@/lib/actions/accounts';
import { viewerIfSignedIn } from '@/lib/auth/current-viewer';
import { returnPath } from '@/lib/auth/return-path';
import { PublicFrame } from '../shell/public-frame';
import { Card } from '../ui/card';
import { TextField } from '../ui/field';
import { Form, Submit } from '../ui/form';
import { Link } from '../ui/link';

export async function CredentialsPage({
  purpose,
  next,
}: {
  purpose: 'signIn' | 'signUp';
  next?: string;
}): Promise<ReactNode> {
  if (await viewerIfSignedIn()) redirect(returnPath(next));
  const t = await getTranslations();
  const isNew = purpose === 'signUp';
  return (
    <PublicFrame>
      <div className="mx-auto grid w-full max-w-sm gap-6">
        <div className="text-center">
          <h1 className="text-2xl font-semibold tracking-tight">{t(`accounts.${purpose}.title`)}</h1>
          <p className="mt-1.5 text-muted">{t(`accounts.${purpose}.lead`)}</p>
        </div>
        <Card>
          <Form action={isNew ? signUpAction : signInAction} values={{ next }} className="grid gap-4">
            <TextField
              name="email"
              label={t('fields.label.email')}
              inputMode="email"
              autoComplete="username"
              autoFocus
            />
            <TextField
              name="password"
              type="password"
              label={t('fields.label.password')}
              hint={isNew ? t('accounts.passwordHint') : undefined}
              autoComplete={isNew ? 'new-password' : 'current-password'}
            />
            <Submit className="mt-1">{t(`accounts.${purpose}.submit`)}</Submit>
          </Form>
        </Card>
        <p className="text-center text-muted">
          {t.rich(`accounts.${purpose}.other`, {
            link: (words) => (
              <Link href={isNew ? '/sign-in' : '/sign-up'} className="link">
                {words}
              </Link>
            ),
          })}
        </p>
      </div>
    </PublicFrame>
  );
}
