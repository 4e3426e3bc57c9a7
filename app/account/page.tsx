import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { AddressCard, PasswordCard, ProviderCards } from '@/components/accounts/account-cards';
import { DeleteAccountCard } from '@/components/accounts/delete-account-card';
import { EntryPage, linkTo } from '@/components/accounts/entry-page';
import { ProviderError } from '@/components/accounts/provider-error';
import { DashboardFrame } from '@/components/shell/dashboard-frame';
import { Page, titleOf } from '@/components/shell/page';
import { SignedInAs } from '@/components/teams/signed-in-as';
import { getAccount } from '@/lib/accounts/account';
import { currentMemberships, currentUser } from '@/lib/entry/session/current-viewer';
import { readQuery, type QueryProps } from '@/lib/entry/dashboard/query';

export const generateMetadata = titleOf('account');

// Outside the dashboard's layout, which needs a workspace.
export default async function AccountPage(props: QueryProps): Promise<ReactNode> {
  const [t, user, memberships] = await Promise.all([getTranslations('shell'), currentUser(), currentMemberships()]);
  const account = await getAccount(user.userId);
  const cards = (
    <>
      <ProviderError code={(await readQuery(props, 'error')).error} />
      <AddressCard {...account} />
      <PasswordCard {...account} />
      <ProviderCards {...account} />
      <DeleteAccountCard />
    </>
  );
  return memberships.length > 0 ? (
    <DashboardFrame>
      <Page section="account">{cards}</Page>
    </DashboardFrame>
  ) : (
    <EntryPage isWide title={t('sections.account')} lead={t.rich('noWorkspace', linkTo('/workspaces'))}>
      {cards}
      <SignedInAs email={user.email} />
    </EntryPage>
  );
}
