import {
  Ban,
  Bell,
  CirclePause,
  CircleUser,
  CircleX,
  Gauge,
  History,
  Inbox,
  KeyRound,
  LayoutDashboard,
  LogOut,
  ScrollText,
  Send,
  Server,
  Settings,
  SunMoon,
  Users,
  Webhook,
  type LucideIcon,
} from 'lucide-react';
import type { Messages } from 'next-intl';
import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { signOutAction } from '@/lib/entry/actions/accounts';
import { currentViewer } from '@/lib/entry/session/current-viewer';
import { currentTheme } from '@/lib/entry/dashboard/current-theme';
import { VerificationReminder } from '../accounts/verification-reminder';
import { ActionButton } from '../ui/form';
import { Link } from '../ui/link';
import { Popover } from '../ui/popover';
import { NavLink } from './nav-link';
import { Preferences } from './preferences';
import { SectionBadge } from './section-badge';

/** A section's name is both its path and its message. */
export type Section = keyof Messages['shell']['sections'];
type Item = { section: Section; icon: LucideIcon };

const GROUPS: { name?: keyof Messages['shell']['groups']; items: Item[] }[] = [
  {
    items: [
      { section: 'overview', icon: LayoutDashboard },
      { section: 'events', icon: Inbox },
      { section: 'deliveries', icon: Send },
      { section: 'replays', icon: History },
    ],
  },
  {
    name: 'attention',
    items: [
      { section: 'failed', icon: CircleX },
      { section: 'held', icon: CirclePause },
      { section: 'rejections', icon: Ban },
    ],
  },
  {
    name: 'setup',
    items: [
      { section: 'sources', icon: Webhook },
      { section: 'endpoints', icon: Server },
      { section: 'alerts', icon: Bell },
      { section: 'keys', icon: KeyRound },
    ],
  },
  {
    name: 'workspace',
    items: [
      { section: 'members', icon: Users },
      { section: 'audit', icon: ScrollText },
      { section: 'usage', icon: Gauge },
      { section: 'settings', icon: Settings },
    ],
  },
];

async function NavItem({ section, icon: Icon }: Item): Promise<ReactNode> {
  const t = await getTranslations('shell');
  return (
    <NavLink href={`/${section}`}>
      <Icon />
      <span className="flex-1">{t(`sections.${section}`)}</span>
      <SectionBadge section={section} />
    </NavLink>
  );
}

export async function Navigation(): Promise<ReactNode> {
  const [t, { email }, theme] = await Promise.all([getTranslations('shell'), currentViewer(), currentTheme()]);
  return (
    <div className="flex min-h-0 flex-1 flex-col justify-between gap-2">
      {/* In a low window only the sections scroll, so the account stays in view. */}
      <nav aria-label={t('menu')} className="grid gap-3 overflow-y-auto tall:gap-5">
        {GROUPS.map(({ name, items }) => (
          <div key={name ?? ''} className="grid tall:gap-0.5">
            {name && <p className="px-2.5 pb-1 text-xs text-muted">{t(`groups.${name}`)}</p>}
            {items.map((item) => (
              <NavItem key={item.section} {...item} />
            ))}
          </div>
        ))}
      </nav>
      <div className="grid grid-cols-1 gap-2">
        <VerificationReminder />
        <div className="flex items-center border-t pt-2 pl-2.5">
          <Link
            href="/account"
            title={t('sections.account')}
            className="flex min-w-0 flex-1 items-center gap-2 rounded py-1.5 text-code text-muted hover:text-ink"
          >
            <CircleUser aria-hidden={false} role="img" aria-label={t('sections.account')} />
            <span className="truncate">{email}</span>
          </Link>
          <Popover label={t('preferences')} icon={<SunMoon />}>
            <Preferences theme={theme} />
          </Popover>
          <ActionButton action={signOutAction} needs="viewer" variant="ghost" size="icon" icon={<LogOut />}>
            <span className="sr-only">{t('signOut')}</span>
          </ActionButton>
        </div>
      </div>
    </div>
  );
}
