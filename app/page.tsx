import { ArrowRight, Database, RefreshCw, ShieldCheck } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { RelayDiagram } from '@/components/home/relay-diagram';
import { PublicFrame } from '@/components/shell/public-frame';
import { ButtonLink } from '@/components/ui/button';
import { isSignUpOpen } from '@/lib/accounts/sign-up';
import { userIfSignedIn } from '@/lib/entry/session/current-viewer';
import { HOME_PATH } from '@/lib/entry/session/return-path';

const PROMISES = [
  ['verify', ShieldCheck],
  ['store', Database],
  ['retry', RefreshCw],
] as const;

export default async function HomePage(): Promise<ReactNode> {
  if (await userIfSignedIn()) redirect(HOME_PATH);
  const t = await getTranslations();
  const isOpen = isSignUpOpen();
  return (
    <PublicFrame actions={isOpen && <ButtonLink href="/sign-in">{t('accounts.signIn.title')}</ButtonLink>}>
      <div className="mx-auto flex max-w-2xl flex-col items-center text-center">
        <h1 className="text-4xl font-semibold tracking-tighter text-balance sm:text-6xl">{t('home.title')}</h1>
        <p className="mt-5 text-lg text-pretty text-muted">{t('home.lead')}</p>
        <ButtonLink href={isOpen ? '/sign-up' : '/sign-in'} variant="primary" size="lg" className="mt-8">
          {t(isOpen ? 'home.start' : 'accounts.signIn.title')}
          <ArrowRight />
        </ButtonLink>
      </div>
      <RelayDiagram />
      <div className="grid gap-8 sm:grid-cols-3">
        {PROMISES.map(([name, Icon]) => (
          <section key={name}>
            <h2 className="flex items-center gap-2 font-semibold">
              <Icon />
              {t(`home.${name}.title`)}
            </h2>
            <p className="mt-2 leading-relaxed text-muted">{t(`home.${name}.text`)}</p>
          </section>
        ))}
      </div>
    </PublicFrame>
  );
}
