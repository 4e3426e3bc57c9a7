import { hash } from 'node:crypto';

const LONGEST_KEY = 200;

/** PostgreSQL's text holds neither NUL nor half a surrogate pair, so each becomes a visible sign. */
export function storableText(text: string, maxLength: number = text.length): string {
  return text.slice(0, maxLength).replaceAll('\0', '␀').toWellFormed();
}

/** The text as it is, where an index can hold that. Otherwise it gets a digest, so that no two keys become one. */
export function storableKey(text: string): string {
  const shown = storableText(text, LONGEST_KEY);
  return shown === text ? text : `${shown}#${hash('sha256', JSON.stringify(text))}`;
}
