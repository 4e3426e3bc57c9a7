import { KeyRound } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { Page, titleOf } from '@/components/shell/page';
import { IfAllowed } from '@/components/ui/access';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { SelectField, TextField } from '@/components/ui/field';
import { Submit } from '@/components/ui/form';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Table, type Column } from '@/components/ui/table';
import { ShownOnceForm } from '@/components/ui/shown-once-form';
import { createApiKeyAction, revokeApiKeyAction } from '@/lib/entry/actions/api-keys';
import { currentViewer } from '@/lib/entry/session/current-viewer';
import { KEY_ACCESS, listApiKeys, type ApiKey } from '@/lib/tenancy/api-keys';

export const generateMetadata = titleOf('keys');

export default async function KeysPage(): Promise<ReactNode> {
  const { tenant, userId } = await currentViewer();
  const [t, keys] = await Promise.all([getTranslations('api.keys'), listApiKeys(tenant)]);
  const reference = (text: ReactNode): ReactNode => (
    <Link href="/docs/api" className="underline underline-offset-2">
      {text}
    </Link>
  );
  const columns: Column<ApiKey>[] = [
    {
      header: t('name'),
      cell: ({ name, hint }) => (
        <>
          <span className="block font-medium wrap-anywhere">{name}</span>
          <code className="text-xs text-muted">rlv_…{hint}</code>
        </>
      ),
    },
    {
      header: t('member'),
      cell: ({ email }) => <span className="wrap-anywhere text-muted">{email ?? t('noMember')}</span>,
    },
    {
      header: t('access'),
      width: 'w-44',
      cell: ({ access, isLimitedByRole }) => (
        <>
          <Badge>{t(access)}</Badge>
          {isLimitedByRole && <span className="mt-1 block text-xs text-muted">{t('limited')}</span>}
        </>
      ),
    },
    {
      header: t('lastUsed'),
      width: 'w-36',
      cell: ({ lastUsedAt }) => (
        <span className="text-muted">{lastUsedAt ? <Time date={lastUsedAt} show="distance" /> : t('neverUsed')}</span>
      ),
    },
    {
      header: t('revoke'),
      width: 'w-32',
      isActions: true,
      cell: ({ id, name, userId: holderId }) => (
        <FormDialog
          isDestructive
          label={t('revoke')}
          description={t('revokeText', { name })}
          action={revokeApiKeyAction}
          id={id}
          needs={holderId === userId ? 'viewer' : 'owner'}
        />
      ),
    },
  ];
  return (
    <Page section="keys" description={t.rich('description', { reference })}>
      <IfAllowed>
        <Card title={t('new')}>
          <ShownOnceForm
            className="grid items-start gap-4 sm:grid-cols-[1fr_1fr_auto]"
            action={createApiKeyAction}
            validIds={keys.map(({ id }) => id)}
            label={t('yours')}
            note={t('shownOnce')}
          >
            <TextField name="name" label={t('name')} />
            <SelectField
              name="access"
              label={t('access')}
              defaultValue="read"
              options={KEY_ACCESS.map((value) => ({ value, label: t(value) }))}
            />
            <div className="sm:pt-6.5">
              <Submit>{t('create')}</Submit>
            </div>
          </ShownOnceForm>
        </Card>
      </IfAllowed>
      <Card flush>
        {keys.length > 0 ? (
          <Table rows={keys} columns={columns} />
        ) : (
          <Empty icon={KeyRound} title={t('none')} text={t('noneText')} />
        )}
      </Card>
    </Page>
  );
}
