import { createScanner } from 'jsonc-parser';

/** A page shows no more of a body than this. The download has the rest. */
export const PREVIEW_BYTES = 64 * 1024;
/** Deeper levels are indented no further, or a body of nothing but brackets would grow quadratically. */
const DEEPEST_INDENT = 12;

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Changes only the space between tokens, so every digit and escape stays as it was written. */
function indented(json: string): string {
  const text = json.trim();
  const scanner = createScanner(text, true);
  let result = '';
  let previous = '';
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan();
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    const hasOpened = previous === '{' || previous === '[';
    const isClosing = token === '}' || token === ']';
    depth += Number(hasOpened) - Number(isClosing);
    if (previous === ',' || hasOpened !== isClosing) result += `\n${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}`;
    result += token === ':' ? ': ' : token;
    previous = token;
  }
  return result;
}

/** The start of a body as text, indented if it is whole and JSON. */
export function bodyPreview(start: Uint8Array, size: number): { text: string; isCut: boolean } {
  const isCut = size > PREVIEW_BYTES;
  // As a stream, so that a character cut in half is left out.
  const text = new TextDecoder().decode(start.subarray(0, PREVIEW_BYTES), { stream: isCut });
  return { text: !isCut && isJson(text) ? indented(text) : text, isCut };
}
