/** Parsing costs time for each value, and 10 MiB can hold millions. A body up to this size is read whole. */
const READ_WHOLE_BYTES = 128 * 1024;
const MOST_VALUES = 50_000;
const MOST_LEVELS = 64;

const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
// A bracket differs from its brace in this one bit.
const [BRACE_BIT, OPEN, CLOSE] = [0x20, 0x7b, 0x7d];

function closingQuote(json: Uint8Array, opening: number): number {
  let at = opening + 1;
  while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1;
  return at;
}

/** How many levels can be read within the limits. The fields of the outermost object are the first. */
function levelsThatFit(json: Uint8Array): number {
  const values = new Int32Array(MOST_LEVELS + 2);
  for (let at = 0, level = 0; at < json.length && level >= 0; at++) {
    const byte = json[at]!;
    if (byte === QUOTE) at = closingQuote(json, at);
    else if ((byte | BRACE_BIT) === CLOSE) level--;
    else if (byte === COMMA) values[Math.min(level, MOST_LEVELS + 1)]!++;
    else if ((byte | BRACE_BIT) === OPEN) values[Math.min(++level, MOST_LEVELS + 1)]!++;
  }
  for (let level = 1, total = 0; values[level]; level++) {
    if (level > MOST_LEVELS || (total += values[level]!) > MOST_VALUES) return level - 1;
  }
  return Infinity;
}

function emptiedBelow(json: Uint8Array, levels: number): Uint8Array {
  const pieces: Uint8Array[] = [];
  let from = 0;
  // More pieces than that are too many values, or not JSON.
  for (let at = 0, level = 0; at < json.length && pieces.length <= MOST_VALUES; at++) {
    const byte = json[at]!;
    if (byte === QUOTE) at = closingQuote(json, at);
    else if ((byte | BRACE_BIT) === CLOSE && level-- === levels + 1) from = at;
    else if ((byte | BRACE_BIT) === OPEN && level++ === levels) {
      pieces.push(json.subarray(from, at + 1));
      from = json.length;
    }
  }
  return pieces.length === 0 ? json : Buffer.concat([...pieces, json.subarray(from)]);
}

/**
 * The body with every list and object below `levels` emptied. That is the number `wanted`, or fewer where those hold too
 * many values.
 */
export function upperLevels(json: Uint8Array, wanted: number = Infinity): { kept: Uint8Array; levels: number } {
  const kept = wanted === Infinity ? json : emptiedBelow(json, wanted);
  const levels = kept.length <= READ_WHOLE_BYTES ? Infinity : levelsThatFit(kept);
  return levels >= wanted ? { kept, levels: wanted } : { kept: emptiedBelow(kept, levels), levels };
}
