'use client';

import { Check, Copy, Eye, EyeOff } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useState, type ReactNode } from 'react';
import type { Action } from '@/lib/entry/actions/action';
import { useIsAllowed } from './access';
import { Button } from './button';
import { onToast, toast } from './toast';
import { useAction } from './use-action';

const TICK_MS = 2000;

/** Safari allows a copy only during the click, so a text still to be fetched is handed over as a promise. */
export async function copyText(text: string | Promise<string>): Promise<boolean> {
  try {
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': text })]);
    return true;
  } catch {
    return false;
  }
}

export function CopyButton({ name, text }: { name: string; text: string | (() => Promise<string>) }): ReactNode {
  const t = useTranslations('ui');
  const [isCopied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    if (!(await copyText(typeof text === 'string' ? text : text())))
      return toast({ text: t('copyFailed'), isError: true });
    setCopied(true);
    setTimeout(() => setCopied(false), TICK_MS);
  }

  return (
    <Button variant="ghost" size="icon" aria-label={t('copy', { name })} title={t('copy', { name })} onClick={copy}>
      {isCopied ? <Check /> : <Copy />}
      <span aria-live="polite" className="sr-only">
        {isCopied && t('copied')}
      </span>
    </Button>
  );
}

function ValueBox({ label, text, children }: { label: string; text: string; children?: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={label} className="grid min-w-0 gap-1.5">
      <span className="font-medium">{label}</span>
      <div className="flex items-center rounded-lg border bg-canvas py-0.5 pr-0.5 pl-3">
        <code className="min-w-0 flex-1 py-1.5 text-code break-all select-all">{text}</code>
        {children}
      </div>
    </div>
  );
}

function Withheld({ label }: { label: string }): ReactNode {
  return <ValueBox label={label} text={useTranslations('ui')('withheld')} />;
}

/** The value is null if the user's role may not see it. */
export function CopyField({ label, value }: { label: string; value: string | null }): ReactNode {
  if (value === null) return <Withheld label={label} />;
  return (
    <ValueBox label={label} text={value}>
      <CopyButton name={label} text={value} />
    </ValueBox>
  );
}

type SecretFieldProps = { label: string; id: string; version?: string; reveal: Action };

/** The secret is not in the page. It is fetched when the user reveals or copies it, and hidden when `version` moves on. */
export function SecretField({ label, id, version, reveal }: SecretFieldProps): ReactNode {
  const t = useTranslations('ui');
  const ask = useAction(reveal);
  const isAllowed = useIsAllowed();
  const [revealed, setRevealed] = useState<{ secret?: string; versions: (string | undefined)[] }>();
  const shown = revealed?.versions.includes(version) ? revealed.secret : undefined;
  // Any change that succeeded may have been a rotation, after which the secret on show would be the wrong one.
  useEffect(() => onToast(({ isError }) => isError || setRevealed(undefined)), []);

  async function fetchSecret(): Promise<string> {
    const { secret, error } = await ask({ id });
    return secret ?? Promise.reject(new Error(error));
  }

  async function toggle(): Promise<void> {
    const { secret, secretOf, error } = shown ? {} : await ask({ id });
    // The answer can be newer than the page, which then catches up.
    setRevealed({ secret, versions: [version, secretOf] });
    if (error) toast({ text: error, isError: true });
  }

  if (!isAllowed) return <Withheld label={label} />;
  const toggleName = t(shown ? 'hide' : 'reveal', { name: label });
  return (
    <ValueBox label={label} text={shown ?? '•'.repeat(24)}>
      <Button variant="ghost" size="icon" aria-label={toggleName} title={toggleName} onClick={toggle}>
        {shown ? <EyeOff /> : <Eye />}
      </Button>
      <CopyButton name={label} text={fetchSecret} />
    </ValueBox>
  );
}
