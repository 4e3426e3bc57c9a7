const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const AMOUNT = /^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)$/;
const LONGEST_AMOUNT = 100;

/** The number is sign × 0.digits × 10^magnitude. */
type Decimal = { sign: number; digits: string; magnitude: number };

function decimalOf(text: string): Decimal | undefined {
  const [isNumber, sign, whole = '', fraction = '', exponent = '0'] = NUMBER.exec(text) ?? [];
  if (!isNumber) return undefined;
  const first = (whole + fraction).search(/[1-9]/);
  if (first === -1) return { sign: 0, digits: '', magnitude: 0 };
  const digits = (whole + fraction).slice(first);
  return { sign: sign === '-' ? -1 : 1, digits, magnitude: whole.length - first + Number(exponent) };
}

const order = <Value>(one: Value, other: Value): number => Number(one > other) - Number(one < other);

export const isNumber = (text: string): boolean => decimalOf(text) !== undefined;

/** As amounts are written. Codes such as 007, 12e4 and +52155 are numbers too, but each differs from its value. */
export const isAmount = (text: string): boolean => text.length <= LONGEST_AMOUNT && AMOUNT.test(text.trim());

/** Below, at or above zero; NaN unless both are numbers. It goes by the digits, so nothing is rounded. */
export function compareNumbers(oneText: string, otherText: string): number {
  const [one, other] = [decimalOf(oneText), decimalOf(otherText)];
  if (!one || !other) return NaN;
  if (one.sign !== other.sign) return order(one.sign, other.sign);
  const length = Math.max(one.digits.length, other.digits.length);
  const bySize =
    order(one.magnitude, other.magnitude) || order(one.digits.padEnd(length, '0'), other.digits.padEnd(length, '0'));
  return one.sign * bySize;
}
