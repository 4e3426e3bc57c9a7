import { parseAccept } from 'hono/utils/accept';

export const LANGUAGES = ['en', 'es'] as const;
export type Language = (typeof LANGUAGES)[number];

function localeOf(tag: string): Intl.Locale | [] {
  try {
    return new Intl.Locale(tag);
  } catch {
    return [];
  }
}

/** The language chosen or else preferred, with the browser's region for it, which shapes dates and numbers. */
export function negotiateLocale(acceptLanguage: string, chosen?: string): { language: Language; locale: string } {
  const accepted = parseAccept(acceptLanguage).flatMap(({ type, q }) => (q > 0 ? localeOf(type) : []));
  const wishes = [chosen, ...accepted.map(({ language }) => language)];
  const language = wishes.find((wish): wish is Language => LANGUAGES.includes(wish as Language)) ?? 'en';
  return { language, locale: accepted.find((locale) => locale.language === language)?.baseName ?? language };
}

export function knownTimeZone(timeZone = 'UTC'): string {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return timeZone;
  } catch {
    return 'UTC';
  }
}
