import { NextIntlClientProvider, useMessages, type Messages } from 'next-intl';
import type { ReactNode } from 'react';

/** Gives the client components inside one more file of messages, which other pages then need not carry. */
export function ClientMessages({ of, children }: { of: keyof Messages; children: ReactNode }): ReactNode {
  const messages = useMessages();
  return <NextIntlClientProvider messages={{ ui: messages.ui, [of]: messages[of] }}>{children}</NextIntlClientProvider>;
}
