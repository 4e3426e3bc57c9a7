import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import type { Metadata } from 'next';
import { NextIntlClientProvider } from 'next-intl';
import { getLocale, getMessages, getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { TimeZoneReporter } from '@/components/shell/preferences';
import { RefreshOnBack } from '@/components/ui/refresh';
import { Toaster } from '@/components/ui/toast';
import { currentTheme } from '@/lib/entry/dashboard/current-theme';
import './globals.css';

// Every page carries its own nonce, so none can be built ahead.
export const dynamic = 'force-dynamic';

export async function generateMetadata(): Promise<Metadata> {
  const t = await getTranslations('home');
  return { title: { default: 'Relevo', template: '%s · Relevo' }, description: t('lead') };
}

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const [locale, { ui }, theme] = await Promise.all([getLocale(), getMessages(), currentTheme()]);
  return (
    <html lang={locale} data-theme={theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body>
        {/* Every page carries these messages. ClientMessages adds others where they are needed. */}
        <NextIntlClientProvider messages={{ ui }}>
          {children}
          <Toaster />
          <RefreshOnBack />
          <TimeZoneReporter />
        </NextIntlClientProvider>
      </body>
    </html>
  );
}
