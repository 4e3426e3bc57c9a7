import { createScanner } from 'jsonc-parser';

// jsonc-parser's SyntaxKind is a const enum, which a module compiled on its own cannot import.
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET, COMMA, COLON] = [1, 2, 3, 4, 5, 6];
const [STRING, NUMBER, END] = [10, 11, 17];

/** The text of the number at a path in valid JSON, which `JSON.parse` would round. A repeated key gives its last. */
export function numberAsWritten(json: string, path: string[]): string | undefined {
  const scanner = createScanner(json, true);
  const position: (string | number)[] = [];
  let lastString = '';
  let literal: string | undefined;

  for (let token: number = scanner.scan(); token !== END; token = scanner.scan()) {
    const innermost = position.length - 1;
    if (token === OPEN_BRACE) position.push('');
    else if (token === OPEN_BRACKET) position.push(0);
    else if (token === CLOSE_BRACE || token === CLOSE_BRACKET) position.pop();
    else if (token === STRING) lastString = scanner.getTokenValue();
    else if (token === COLON) position[innermost] = lastString;
    else if (token === COMMA && typeof position[innermost] === 'number') position[innermost]++;
    else if (token === NUMBER && position.length === path.length) {
      if (path.every((key, depth) => key === String(position[depth]))) literal = scanner.getTokenValue();
    }
  }
  return literal;
}
