/** PostgreSQL's text holds neither NUL nor half a surrogate pair, so each becomes a visible sign. */
export function storableText(text: string, maxLength: number = text.length): string {
  return text.slice(0, maxLength).replaceAll('\0', '␀').toWellFormed();
}
