import { linesOf, partnerOf, type Folds, type Line, type Place } from './json-lines';

/** A page arrives with no more of a body than this, and shows about as much at a time. */
export const PREVIEW_BYTES = 64 * 1024;
const MOST_LINES = 1000;

/** The start of a body as text. */
export function bodyStartText(start: Uint8Array, size: number): { text: string; isCut: boolean } {
  const isCut = size > PREVIEW_BYTES;
  // As a stream, so that a character cut in half is left out.
  return { text: new TextDecoder().decode(start.subarray(0, PREVIEW_BYTES), { stream: isCut }), isCut };
}

/** A long body is judged by its first character, since parsing it would take the time and memory that paging saves. */
export function looksLikeJson(text: string, isLong: boolean): boolean {
  if (isLong) return /^\s*[[{]/.test(text);
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** JSON indented, also if its end is missing, and any other text as it is. */
export function laidOut(text: string): string {
  const lacksItsEnd = /^\s*(\[\s*)?\{\s*"/.test(text) && partnerOf(text, 0) === text.length;
  if (!lacksItsEnd && !looksLikeJson(text, false)) return text;
  const lines = [...linesOf(text, { offset: 0, depth: 0 })];
  return lines.map(({ indent, tokens }) => indent + tokens.map(({ text }) => text).join('')).join('\n');
}

/** The start of a body as plain text, indented if it is whole and JSON. */
export function bodyPreview(start: Uint8Array, size: number): { text: string; isCut: boolean } {
  const { text, isCut } = bodyStartText(start, size);
  return { text: isCut || !looksLikeJson(text, false) ? text : laidOut(text), isCut };
}

/** As many indented lines as a browser lays out at once, and where the next of them begin. */
export function pageOfLines(json: string, from: Place, folds: Folds): { lines: Line[]; next?: Place } {
  const lines: Line[] = [];
  let length = 0;
  for (const line of linesOf(json, from, folds)) {
    if (lines.length === MOST_LINES || length > PREVIEW_BYTES) return { lines, next: line };
    lines.push(line);
    for (const { text } of line.tokens) length += text.length;
  }
  return { lines };
}

/** One part of a text, counted from 0. No character is split between two parts. */
export function rawPart(text: string, part: number): string {
  const edge = (index: number): number => index + Number((text.codePointAt(index - 1) ?? 0) > 0xffff);
  return text.slice(edge(part * PREVIEW_BYTES), edge((part + 1) * PREVIEW_BYTES));
}
