import { getFormatter, getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { hasRole } from '@/lib/tenancy/roles';
import type { Tenant } from '@/lib/tenancy/tenant';
import { listExposedSecrets } from '@/lib/workspaces/exposed-secrets';
import { Link } from '../ui/link';
import { Notice } from '../ui/notice';

export async function ExposedSecrets({ tenant }: { tenant: Tenant }): Promise<ReactNode> {
  const secrets = hasRole(tenant, 'member') ? await listExposedSecrets(tenant) : [];
  if (secrets.length === 0) return null;
  const [t, format] = await Promise.all([getTranslations('accounts.exposed'), getFormatter()]);
  return (
    <Notice tone="warning" title={t('title', { count: secrets.length })}>
      {t('text')}
      <ul className="mt-2 grid gap-1">
        {secrets.map(({ kind, id, name, knownTo }) => (
          <li key={id}>
            <Link href={`/${kind}s/${id}/${kind === 'source' ? 'connection' : 'signing'}`} className="link">
              {name}
            </Link>{' '}
            {t(kind, { people: format.list(knownTo) })}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
