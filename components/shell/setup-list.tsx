import { Plus, type LucideIcon } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';
import { Card } from '../ui/card';
import { Empty } from '../ui/empty';
import { Table, type Column } from '../ui/table';
import { Page } from './page';

type SetupListProps<Row> = { section: 'sources' | 'endpoints'; icon: LucideIcon; rows: Row[]; columns: Column<Row>[] };

/** A page that lists things the user made, with the button that adds one. */
export function SetupList<Row extends { id: string }>({
  section,
  icon,
  rows,
  columns,
}: SetupListProps<Row>): ReactNode {
  const t = useTranslations(section);
  const add = (
    <ButtonLink href={`/${section}/new`} variant="primary">
      <Plus />
      {t('add')}
    </ButtonLink>
  );
  return (
    <Page section={section} description={t('description')} actions={rows.length > 0 && add}>
      <Card flush>
        {rows.length > 0 ? (
          <Table rows={rows} columns={columns} />
        ) : (
          <Empty icon={icon} title={t('emptyTitle')} text={t('emptyText')}>
            {add}
          </Empty>
        )}
      </Card>
    </Page>
  );
}
