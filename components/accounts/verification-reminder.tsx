import { Mail } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { getAccount } from '@/lib/accounts/account';
import { currentViewer } from '@/lib/entry/session/current-viewer';
import { isMailConfigured } from '@/lib/platform/mail';
import { Link } from '../ui/link';

export async function VerificationReminder(): Promise<ReactNode> {
  if (!isMailConfigured() || (await getAccount((await currentViewer()).userId)).isVerified) return null;
  return (
    <Link
      href="/account"
      className="flex items-center gap-2 rounded-lg bg-raised px-2.5 py-1.5 text-code text-muted hover:text-ink"
    >
      <Mail />
      {(await getTranslations('accounts'))('verify.title')}
    </Link>
  );
}
