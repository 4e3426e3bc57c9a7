import { Download } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { use, type MouseEvent, type ReactNode } from 'react';
import { withQuery, type Query } from '@/lib/entry/dashboard/query';
import { AccessContext } from '../ui/access';
import { buttonClass } from '../ui/button';
import { toast } from '../ui/toast';

const FORMATS = { csv: 'CSV', jsonl: 'JSON Lines' };

type ExportLinksProps = { of: 'events' | 'deliveries'; filter: Query; selected: string[] };

/** Downloads the selected rows or, with none selected, all that match the filter. */
export function ExportLinks({ of, filter, selected }: ExportLinksProps): ReactNode {
  const t = useTranslations('ui');
  const workspaceId = use(AccessContext)?.workspaceId;
  const rows = selected.length > 0 ? { ids: selected.join() } : filter;

  async function download(event: MouseEvent<HTMLAnchorElement>): Promise<void> {
    event.preventDefault();
    const { href } = event.currentTarget;
    const problem = await fetch(`${href}&check=1`).then(
      (answer) => (answer.ok && !answer.redirected ? answer.text() : t('unreachable')),
      () => t('unreachable'),
    );
    if (problem) toast({ text: problem, isError: true });
    // Without `download`, so that an answer which is no file is shown rather than saved.
    else location.assign(href);
  }

  return Object.entries(FORMATS).map(([format, name]) => {
    const label = t('log.export', { name, count: selected.length });
    return (
      <a
        key={format}
        href={withQuery(`/${of}/export`, { ...rows, format, workspaceId })}
        onClick={download}
        aria-label={label}
        title={label}
        className={buttonClass({ variant: 'ghost', size: 'sm' })}
      >
        <Download />
        {name}
      </a>
    );
  });
}
