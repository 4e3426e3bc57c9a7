import { LoaderCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { laidOut } from '@/lib/entry/dashboard/body-preview';
import type { Attempt } from '@/lib/logs/delivery';
import type { AttemptDetail, SentRequest } from '@/lib/logs/get-attempt';

const NOTE = 'mt-1 text-xs text-muted';

function Part({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={name}>
      <p className="text-xs text-muted">{name}</p>
      {children}
    </div>
  );
}

function RawText({ children }: { children: ReactNode }): ReactNode {
  return (
    <pre
      tabIndex={0}
      className="mt-1 max-h-96 overflow-auto rounded-lg border bg-canvas px-3 py-2 text-code wrap-anywhere whitespace-pre-wrap"
    >
      {children}
    </pre>
  );
}

function Request({ request }: { request: SentRequest }): ReactNode {
  const t = useTranslations('deliveries.request');
  const { method, url, headers, body, isBodyCut, wasSent } = request;
  return (
    <>
      <RawText>
        <span className="font-semibold">{`${method} ${url}\n`}</span>
        {Object.entries(headers).map(([name, value]) => (
          <span key={name}>
            <span className="text-muted">{name}:</span> {`${value}\n`}
          </span>
        ))}
        {body && `\n${laidOut(body)}`}
      </RawText>
      <p className={NOTE}>
        {[wasSent === false && t('notSent'), wasSent === null && t('unconfirmed'), t('hidden'), isBodyCut && t('cut')]
          .filter(Boolean)
          .join(' ')}
      </p>
    </>
  );
}

/** An attempt's request beside what came of it. Without `request`, that is still to be fetched, and no JSON is laid out. */
export function Exchange({ attempt }: { attempt: Attempt & Partial<AttemptDetail> }): ReactNode {
  const t = useTranslations('deliveries');
  const { request, error, errorDetail, statusCode, response } = attempt;
  // A raw error beside a status says why the rest of the answer could not be read.
  const hasResponse = statusCode !== null && (error === 'redirect' || !errorDetail);
  const wasBuilt = error !== 'unreadable_secret' && error !== 'internal_error';
  return (
    <div className="@container">
      <div className="grid grid-cols-1 items-start gap-3 @2xl:grid-cols-2">
        <div className="grid grid-cols-1 gap-3 @2xl:order-last">
          {(errorDetail || statusCode === null) && (
            <Part name={t(error === 'redirect' ? 'location' : 'rawError')}>
              <RawText>{errorDetail || String(error)}</RawText>
            </Part>
          )}
          {hasResponse && (
            <Part name={t('response')}>
              <RawText>
                {response ? (request === undefined ? response : laidOut(response)) : t('emptyResponse')}
              </RawText>
            </Part>
          )}
        </div>
        <Part name={t('request.title')}>
          {request && <Request request={request} />}
          {request === null && <p className="mt-1">{t(wasBuilt ? 'request.notKept' : 'request.notBuilt')}</p>}
          {request === undefined && <LoaderCircle className="mt-2 text-muted motion-safe:animate-spin" />}
        </Part>
      </div>
    </div>
  );
}
