import { Download } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { bodyPreview } from '@/lib/dashboard/body-preview';
import { buttonClass } from '../ui/button';
import { Card, CodeBlock } from '../ui/card';
import { useAmount } from '../ui/format';

type RequestProps = { headers: Record<string, string>; size: number; bodyStart: Uint8Array; downloadPath: string };

/** What the provider sent, for an event or a rejection. */
export function RequestCards({ headers, size, bodyStart, downloadPath }: RequestProps): ReactNode {
  const t = useTranslations('logs.request');
  const bytes = useAmount('bytes');
  const { text, isCut } = bodyPreview(bodyStart, size);
  const hasBody = bodyStart.length > 0;
  return (
    <>
      <Card
        flush
        title={t('body')}
        description={hasBody ? t(isCut ? 'cut' : 'whole', { size: bytes(size) }) : t('noBody')}
        actions={
          hasBody && (
            <a href={downloadPath} download className={buttonClass({ size: 'sm' })}>
              <Download />
              {t('download')}
            </a>
          )
        }
      >
        {hasBody && <CodeBlock>{text}</CodeBlock>}
      </Card>
      <Card flush title={t('headers')}>
        <dl className="divide-y font-mono text-code">
          {Object.entries(headers).map(([name, value]) => (
            <div key={name} className="grid gap-x-4 px-4 py-2 wrap-anywhere sm:grid-cols-[14rem_1fr] sm:px-5">
              <dt className="text-muted">{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </>
  );
}
