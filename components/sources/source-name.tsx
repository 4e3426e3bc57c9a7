import type { ReactNode } from 'react';
import { nameOf } from '@/lib/entry/dashboard/name-of';
import { allSources } from '@/lib/entry/dashboard/workspace';
import { Link } from '../ui/link';

export async function SourceName({ id, isLink }: { id: string; isLink?: boolean }): Promise<ReactNode> {
  const source = (await allSources()).find((source) => source.id === id);
  if (!source) return <span className="block truncate text-muted">{await nameOf('source', id)}</span>;
  return isLink ? (
    <Link href={`/sources/${id}`} className="link">
      {source.name}
    </Link>
  ) : (
    <span className="block truncate">{source.name}</span>
  );
}
