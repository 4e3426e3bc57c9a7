export type Cell = string | number | boolean | Date | null;

/** Without it Excel does not take the file for UTF-8. */
export const BYTE_ORDER_MARK = '\uFEFF';

// Where the list separator is a semicolon or a tab, a spreadsheet begins a new cell there in spite of the quotes.
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;
/** Would lose digits, leading zeros or its spelling as a number. */
const FRAGILE_NUMBER = /^\s*(?:[\d.,]{12,}|0\d+|[\d.]+e[+-]?\d+)\s*$/i;

function cellText(cell: Cell): string {
  if (typeof cell !== 'string') return cell instanceof Date ? cell.toISOString() : String(cell ?? '');
  const text = FRAGILE_NUMBER.test(cell) ? `'${cell}` : cell.replace(FORMULA_START, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** An apostrophe goes before text that a spreadsheet would run or round. */
export function csvLine(cells: Cell[]): string {
  return `${cells.map(cellText).join(',')}\r\n`;
}
