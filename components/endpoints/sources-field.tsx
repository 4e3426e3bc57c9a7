import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { allSources } from '@/lib/entry/dashboard/workspace';
import { ButtonLink } from '../ui/button';
import { CheckboxesField } from '../ui/field';
import { Notice } from '../ui/notice';

export async function SourcesField({ chosen }: { chosen: string[] }): Promise<ReactNode> {
  const [t, sources] = await Promise.all([getTranslations(), allSources()]);
  if (sources.length === 0) {
    const add = (
      <ButtonLink href="/sources/new" size="sm">
        {t('sources.add')}
      </ButtonLink>
    );
    return <Notice title={t('endpoints.needsSource')} actions={add} />;
  }
  return (
    <CheckboxesField
      name="sourceIds"
      label={t('endpoints.receivesFrom')}
      options={sources.map(({ id, name }) => ({ value: id, label: name }))}
      defaultValue={chosen}
    />
  );
}
