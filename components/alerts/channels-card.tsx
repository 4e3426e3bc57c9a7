import { Mail, Webhook } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import {
  deleteChannelAction,
  revealChannelSecretAction,
  saveChannelAction,
  testChannelAction,
} from '@/lib/entry/actions/alerts';
import type { Channel } from '@/lib/alerts/channel';
import { channelFormValues } from '@/lib/entry/dashboard/channel-form';
import { Card } from '../ui/card';
import { SecretField } from '../ui/copy';
import { TextField } from '../ui/field';
import { ActionButton } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { KindsField } from './kinds-field';
import { SendingStatus } from './sending-status';

function NameField({ name }: { name?: string }): ReactNode {
  const t = useTranslations();
  return (
    <TextField
      name="name"
      label={t('fields.label.name')}
      hint={t('alerts.channels.nameHint')}
      defaultValue={name}
      optional
    />
  );
}

function ChannelRow({ channel }: { channel: Channel }): ReactNode {
  const t = useTranslations('alerts.channels');
  const { id, type, name, label, kinds, member } = channel;
  const needs = type === 'email' && member?.role === 'owner' ? 'owner' : 'member';
  const facts = [
    !name.startsWith(label) && label,
    type === 'webhook' && member && t('addedBy', { email: member.email }),
  ].filter(Boolean);
  const stored = channelFormValues(channel);
  const Icon = type === 'email' ? Mail : Webhook;
  return (
    <li className="flex flex-wrap items-center gap-3 px-4 py-3 sm:px-5">
      <Icon className="text-muted" />
      <div className="min-w-0 flex-1 basis-52">
        <p className="font-medium wrap-anywhere">{name}</p>
        {facts.length > 0 && <p className="wrap-anywhere text-muted">{facts.join(' · ')}</p>}
        <SendingStatus state={channel} />
      </div>
      <div className="flex flex-wrap gap-2">
        <ActionButton action={testChannelAction} values={{ id }} size="sm">
          {t('test')}
        </ActionButton>
        <FormDialog
          label={t('edit')}
          confirm={t('save')}
          description={name}
          action={saveChannelAction}
          stored={stored}
          id={id}
          needs={needs}
        >
          <NameField name={stored.name ?? ''} />
          <KindsField chosen={kinds} />
          {type === 'webhook' && <SecretField label={t('secret')} id={id} reveal={revealChannelSecretAction} />}
        </FormDialog>
        <FormDialog
          isDestructive
          label={t('delete')}
          description={t('deleteText', { label: name })}
          action={deleteChannelAction}
          needs={needs}
          id={id}
        />
      </div>
    </li>
  );
}

export function ChannelsCard({ channels }: { channels: Channel[] }): ReactNode {
  const t = useTranslations('alerts.channels');
  const add = (
    <FormDialog label={t('add')} description={t('addText')} action={saveChannelAction}>
      <TextField name="address" label={t('address')} placeholder="https://hooks.slack.com/services/…" />
      <NameField />
      <KindsField />
    </FormDialog>
  );
  return (
    <Card flush title={t('title')} description={t('text')} actions={add}>
      {channels.length > 0 && (
        <ul className="divide-y">
          {channels.map((channel) => (
            <ChannelRow key={channel.id} channel={channel} />
          ))}
        </ul>
      )}
    </Card>
  );
}
