import type { ReactNode } from 'react';
import { getMailState } from '@/lib/accounts/account';
import { currentUser } from '@/lib/entry/session/current-viewer';
import { Refresh } from '../ui/refresh';
import { isAboutToSend, SendingStatus } from './sending-status';

/** Says nothing while the user's mail gets through. */
export async function OwnMailStatus(): Promise<ReactNode> {
  const state = await getMailState((await currentUser()).userId);
  if (!state.lastError && state.waitingMessages === 0) return null;
  return (
    <>
      <SendingStatus state={state} />
      {isAboutToSend(state) && <Refresh seconds={2} />}
    </>
  );
}
