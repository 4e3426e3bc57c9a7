import { Bell, KeyRound } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Belongings } from '@/lib/tenancy/belongings';

const ICONS = { keys: KeyRound, channels: Bell };

/** What ends with a membership, for the dialog that ends it. */
export function BelongingsList({ belongings }: { belongings?: Belongings }): ReactNode {
  const t = useTranslations('teams.belongings');
  return (['keys', 'channels'] as const).map((kind) => {
    const [names, Icon] = [belongings?.[kind] ?? [], ICONS[kind]];
    if (names.length === 0) return null;
    return (
      <div key={kind} className="grid gap-1.5">
        <p className="font-medium">{t(kind, { count: names.length })}</p>
        <ul className="grid gap-1">
          {names.map((name, index) => (
            <li key={index} className="flex gap-2 wrap-anywhere">
              <Icon className="mt-0.5 text-muted" />
              {name}
            </li>
          ))}
        </ul>
      </div>
    );
  });
}
