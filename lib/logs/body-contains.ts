import { Prisma } from '../platform/db/database';

// A body need not be UTF-8, so it is searched in PostgreSQL's escaped form: \ooo for a byte past ASCII, \\ for \.

/** Whole characters from the start, so that no match begins among the digits of an escape. */
const ANY_START = String.raw`^(?:[^\\]|\\\\|\\[0-7]{3})*`;
/** JSON inside a string of JSON has its backslashes doubled, at each level. */
const BACKSLASHES = String.raw`(?:\\\\)+`;
const NOT_IN_A_WORD = String.raw`(?:[^0-9a-z\\]|\\\\|\\[0-7]{3})`;
const ESCAPED_LETTER_OR_DIGIT = String.raw`\\u00(?:3[0-9]|[46][1-9a-f]|[57][0-9a])`;
const ROUGH_LENGTH = { least: 3, most: 32 };

/** The viewer lays JSON out with its own space around these. */
const JSON_MARK = /^[:,[\]{}]$/;
/** A phone's keyboard types curly quotes for straight ones. */
const LOOKALIKES = ['"“”', "'‘’"];

/** A character as it stands in UTF-8, as JSON's \u00e1 and as a URL's %C3%A1. */
function spellings(character: string): string[] {
  const bytes = [...Buffer.from(character)];
  const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');
  const asUnits = character.split('').map((unit) => `${BACKSLASHES}u${hex(unit.charCodeAt(0), 4)}`);
  const escaped = [asUnits.join(''), bytes.map((byte) => `%${hex(byte, 2)}`).join('')];

  if (character >= '\x80') return [bytes.map((byte) => String.raw`\\${byte.toString(8)}`).join(''), ...escaped];
  if (/[a-z0-9]/i.test(character)) return [character.toLowerCase(), escaped[0]!];
  if (character === '\\') return [BACKSLASHES, ...escaped];
  return [`${/["'/]/.test(character) ? `(?:${BACKSLASHES})?` : ''}\\${character}`, ...escaped];
}

const anyOf = (patterns: string[]): string => `(?:${[...new Set(patterns)].join('|')})`;
/** A text of several characters, as an accent apart from its letter or the upper case of ß is. */
const spelledOut = (text: string): string => [...text].map((character) => anyOf(spellings(character))).join('');

const SPACE = anyOf([String.raw`[\s+]`, `${BACKSLASHES}[nrt]`, ...spellings(' '), ...spellings('\u00a0')]);

function characterPattern(character: string): string {
  const alike = [...(LOOKALIKES.find((group) => group.includes(character)) ?? [])];
  const cases = [character, character.toLowerCase(), character.toUpperCase(), ...alike];
  const forms = new Set(cases.flatMap((form) => [form, form.normalize('NFD')]));
  return anyOf([...forms].flatMap((form) => ([...form].length === 1 ? spellings(form) : spelledOut(form))));
}

function textPattern(text: string): string {
  const steps = [...text.normalize().matchAll(/(\s*)(\S)/gu)];
  const patterns = steps.map(([, space, character], index) => {
    const isAtMark = index > 0 && (JSON_MARK.test(character!) || JSON_MARK.test(steps[index - 1]![2]!));
    return (isAtMark ? `${SPACE}*` : space && `${SPACE}+`) + characterPattern(character!);
  });
  return patterns.join('');
}

/** People write an order's number as #48213, where its event has 48213. */
export function numberAfterHash(text: string): string | undefined {
  return /^#\s?([\w-]*\d[\w-]*)$/.exec(text)?.[1];
}

/**
 * A small pattern that every body with the text matches: its letters and digits in order, which hardly any sender
 * escapes. PostgreSQL sets a pattern up again for each row, at a cost that grows with it, so this one goes first.
 */
function roughPattern(text: string): string {
  const words = text.normalize().match(/[a-z0-9]+/gi) ?? [];
  if (words.join('').length < ROUGH_LENGTH.least)
    return textPattern([...text.normalize()].slice(0, ROUGH_LENGTH.least).join(''));
  return `${words.join(' ').slice(0, ROUGH_LENGTH.most).replaceAll(' ', '.*')}|${ESCAPED_LETTER_OR_DIGIT}`;
}

/** Whether a row of `payloads` holds this text, in any letter case and escaping: in its body, or in what that was decoded to. */
export function bodyContains(text: string): Prisma.Sql {
  const number = numberAfterHash(text);
  const patterns = [ANY_START + textPattern(text)];
  if (number) patterns.push(`(?:^|${ANY_START}${NOT_IN_A_WORD})${textPattern(number)}(?:$|[^0-9a-z])`);
  const isIn = (column: 'body' | 'search_text'): Prisma.Sql => {
    const escaped = Prisma.sql`encode(${Prisma.raw(column)}, 'escape')`;
    return Prisma.sql`${escaped} ~* ${roughPattern(number ?? text)} AND ${escaped} ~* ${patterns.join('|')}`;
  };
  return Prisma.sql`((${isIn('search_text')}) IS TRUE OR (${isIn('body')}))`;
}
