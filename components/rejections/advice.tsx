import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { bodyLimitOf } from '@/lib/ingest/body-limit';
import { isAboutSignature, isRecheckable, reasonsIn, type RejectionDetail } from '@/lib/rejections/rejection';
import { providerOf } from '@/lib/providers/providers';
import type { Source } from '@/lib/sources/source';
import { Card, Facts } from '../ui/card';
import { useAmount } from '../ui/format';
import { CorrectSecretLink, RecheckButton } from './recheck-buttons';

/** What to do about a rejection, over what was expected and what came. */
export function Advice({ rejection, source }: { rejection: RejectionDetail; source: Source }): ReactNode {
  const t = useTranslations('rejections');
  const bytes = useAmount('bytes');
  const { reason, headers, size } = rejection;
  const provider = providerOf(source);
  const { header, form } = provider.signature;
  const isSignature = isAboutSignature(reason);
  const code = (text: string): ReactNode => <code className="text-code">{text}</code>;
  // A signature under another name tells of a source made for the wrong provider.
  const signatures = Object.entries(headers).filter(
    ([name]) => name === header.toLowerCase() || /signature|hmac/.test(name),
  );

  const found = signatures.map(([name, value]) => <p key={name}>{code(`${name}: ${value}`)}</p>);
  const facts = isSignature
    ? { [t('expected')]: code(`${header}: ${form}`), [t('found')]: found.length > 0 ? found : t('noSignature') }
    : { [t('limit')]: bytes(bodyLimitOf(provider)), [t('found')]: t('atLeast', { size: bytes(size) }) };

  return (
    <Card
      title={t('whatToDo')}
      description={t(`reason.${reason}.advice`)}
      actions={
        isRecheckable(reason) && (
          <>
            {reasonsIn('secret').includes(reason) && <CorrectSecretLink sourceId={source.id} />}
            <RecheckButton sourceId={source.id} isOnItsPage />
          </>
        )
      }
    >
      {(isSignature || reason === 'body_too_large') && <Facts facts={facts} />}
    </Card>
  );
}
