// The one syntax for a place in a body: data.id, $.items[0].sku, items[*].sku, meta["a.b"].

/** The step `[*]`. */
export const ANY_ITEM = Symbol('any item');
export type Step = string | typeof ANY_ITEM;

export type PathProblem = 'empty_key' | 'bracket' | 'selector' | 'space' | 'other_syntax' | 'too_many_lists';

/** Each one multiplies the values that a condition compares. */
export const MOST_WILDCARDS = 4;

const ROOT = /^\$(?=$|[.[])/;
const DOTTED = /\.([^.[\]]*)/;
const QUOTED = /\[\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\s*\]/;
const BRACKETED = /\[([^[\]]*)\]/;
const STEP = new RegExp([DOTTED, QUOTED, BRACKETED].map(({ source }) => source).join('|'), 'ys');
/** A template such as {{id}} or ${id}, a JSON Pointer or XPath, or PHP's arrow. */
const OTHER_SYNTAX = /^(?:\$?\{|\/)|^[^["']*->/;
/** As a form names its fields: order[id]. */
const BARE_NAME = /^[\p{L}_@][\p{L}\p{N}_-]*$/u;

function stepOf([, dotted, double, single, bracketed]: RegExpExecArray): Step | { problem: PathProblem } {
  if (dotted === '') return { problem: 'empty_key' };
  if (dotted === '*') return ANY_ITEM;
  if (dotted) return dotted === dotted.trim() ? dotted : { problem: 'space' };
  if (bracketed === undefined) return (double ?? single)!.replace(/\\(.)/gs, '$1');

  const inner = bracketed.trim();
  if (inner === '*' || inner === '') return ANY_ITEM;
  if (/^\d+$/.test(inner)) return inner.replace(/^0+(?=\d)/, '');
  return BARE_NAME.test(inner) ? inner : { problem: /^["']/.test(inner) ? 'bracket' : 'selector' };
}

export function parsePath(path: string): Step[] | PathProblem {
  if (OTHER_SYNTAX.test(path)) return 'other_syntax';
  const text = ROOT.test(path) ? path.slice(1) : /^[.[]/.test(path) ? path : `.${path}`;
  const steps: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length;) {
    const match = STEP.exec(text);
    if (!match) return 'bracket';
    const step = stepOf(match);
    if (typeof step === 'object') return step.problem;
    steps.push(step);
  }
  if (steps.length === 0) return 'empty_key';
  return steps.filter((step) => step === ANY_ITEM).length > MOST_WILDCARDS ? 'too_many_lists' : steps;
}

/** The text that `parsePath` reads as these steps. */
export function formatPath(steps: Step[]): string {
  const parts = steps.map((step) => {
    if (step === ANY_ITEM) return '[*]';
    if (/^(0|[1-9]\d*)$/.test(step)) return `[${step}]`;
    return /^[\p{L}\p{N}_@#:-]+$/u.test(step) ? `.${step}` : `["${step.replace(/["\\]/g, '\\$&')}"]`;
  });
  return parts.join('').replace(/^\./, '');
}

/** The steps of a stored path, unless it is no more than keys between dots. Most are, and so are not parsed for each event. */
export function stepsBeyondDots(path: string): Step[] | undefined {
  const steps = /[[$*]|^\./.test(path) ? parsePath(path) : undefined;
  return Array.isArray(steps) ? steps : undefined;
}

export const namesOneValue = (steps: Step[]): steps is string[] => !steps.includes(ANY_ITEM);
