import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { setAllowedSilenceAction, setOwnerMailAction } from '@/lib/entry/actions/alerts';
import type { AlertSettings } from '@/lib/alerts/alert-settings';
import type { Source } from '@/lib/sources/source';
import { Card } from '../ui/card';
import { SelectField } from '../ui/field';
import { Form, Submit } from '../ui/form';
import { useAmount } from '../ui/format';
import { Notice } from '../ui/notice';
import { KindsField } from './kinds-field';
import { SendingStatus } from './sending-status';

const SILENCES = [15 * 60, 3600, 6 * 3600, 86_400, 3 * 86_400, 7 * 86_400];

export function OwnerMailCard({ ownerKinds, isMailConfigured, owners }: AlertSettings): ReactNode {
  const t = useTranslations('alerts');
  return (
    <Card title={t('owners.title')} description={t('owners.text')}>
      {!isMailConfigured && <Notice title={t('owners.noMail')}>{t('owners.noMailText')}</Notice>}
      {isMailConfigured && (
        <ul className="grid gap-3 border-b pb-4">
          {owners.map((owner) => (
            <li key={owner.email}>
              <p className="font-medium wrap-anywhere">{owner.email}</p>
              <SendingStatus state={owner} />
            </li>
          ))}
        </ul>
      )}
      <Form
        action={setOwnerMailAction}
        stored={{ kinds: ownerKinds }}
        needs="owner"
        className="grid justify-items-start gap-4"
      >
        <KindsField chosen={ownerKinds} />
        <Submit variant="secondary">{t('channels.save')}</Submit>
      </Form>
    </Card>
  );
}

export function SilenceCard({ sources, allowedSilence }: AlertSettings & { sources: Source[] }): ReactNode {
  const t = useTranslations('alerts');
  const duration = useAmount('milliseconds', 'long');
  return (
    <Card title={t('silence.title')} description={t('silence.text')}>
      {sources.map(({ id, name }) => {
        const current = allowedSilence[id];
        const options = [...new Set([...SILENCES, current ?? []].flat())].map((seconds) => ({
          value: String(seconds),
          label: duration(seconds * 1000),
        }));
        return (
          <Form
            key={id}
            action={setAllowedSilenceAction}
            values={{ id }}
            stored={{ seconds: current ?? null }}
            className="grid max-w-md grid-cols-[minmax(0,1fr)_auto] items-end gap-2"
          >
            <SelectField
              name="seconds"
              label={name}
              defaultValue={String(current ?? '')}
              options={[{ value: '', label: t('silence.never') }, ...options]}
            />
            <Submit variant="secondary">{t('channels.save')}</Submit>
          </Form>
        );
      })}
    </Card>
  );
}
