import { createTranslator } from 'use-intl/core';
import en from '@/messages/en';
import es from '@/messages/es';
import { negotiateLocale } from './locale';

export const MESSAGES = { en, es };

export type Translator = ReturnType<typeof createTranslator<typeof en>>;

/** Words text outside a request, such as a mail in the language of a user's `locale`. Times are in UTC. */
export function translatorFor(wished: string): Translator {
  const { language, locale } = negotiateLocale(wished);
  return createTranslator({ locale, messages: MESSAGES[language], timeZone: 'UTC' });
}
