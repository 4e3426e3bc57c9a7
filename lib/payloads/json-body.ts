import { withNumbersAsWritten } from './number-as-written';
import { ANY_ITEM, namesOneValue, stepsBeyondDots } from './path';
import { upperLevels } from './upper-levels';

const utf8 = new TextDecoder();

export function walk(root: unknown, keys: string[]): unknown {
  let value = root;
  for (const key of keys) {
    // Enumerable, so that neither "constructor" nor a list's "length" counts as a field.
    if (typeof value !== 'object' || !value || !Object.prototype.propertyIsEnumerable.call(value, key)) return;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

function depthOf(path: string | null): number {
  return path ? Math.max(path.split('.').length, stepsBeyondDots(path)?.length ?? 0) : 1;
}

/** Reads fields of a body by path. A body that is not JSON has none, and a huge one only its upper levels. */
export class JsonBody {
  private readonly json: Uint8Array;
  protected readonly text: string;
  private readonly levels: number;
  private rootAsWritten: unknown;
  private items: Map<unknown, string[]> | undefined;
  readonly root: unknown;

  /** Where the `paths` that will be asked for are known, what lies deeper is passed over unchecked, at a fraction of the cost. */
  constructor(body: Uint8Array, paths?: (string | null)[]) {
    const { kept, levels } = upperLevels(body, paths && Math.max(...paths.map(depthOf)));
    this.json = kept;
    this.text = utf8.decode(kept);
    this.levels = levels;
    try {
      this.root = JSON.parse(this.text);
    } catch {
      this.root = undefined;
    }
  }

  /** The keys in `root` that a path's keys stand for. */
  protected resolve(keys: string[]): string[] {
    return keys;
  }

  /** The keys that `[*]` stands for in this value. */
  protected itemsOf(value: unknown): string[] {
    return typeof value === 'object' && value ? Object.keys(value) : [];
  }

  /** Remembered, since thousands of conditions may ask for one long list only to find that it is too long. */
  private itemsAt(keys: string[]): string[] {
    const value = walk(this.root, keys);
    if (!(this.items ??= new Map()).has(value)) this.items.set(value, this.itemsOf(value));
    return this.items.get(value)!;
  }

  /** A stored path may mean a key such as `$` or `a[0]`, so a body that has one is read by the keys between the dots. */
  private hasAsDotted(dotted: string[]): boolean {
    return walk(this.root, dotted) !== undefined || this.isCutAt(dotted);
  }

  private keysOf(path: string): string[] {
    const [dotted, steps] = [this.resolve(path.split('.')), stepsBeyondDots(path)];
    return steps && namesOneValue(steps) && !this.hasAsDotted(dotted) ? this.resolve(steps) : dotted;
  }

  /**
   * The keys of each value that a path names, of which `[*]` gives any number. Nothing if a list was left unread, or if
   * `mayVisit` refuses that many items.
   */
  placesOf(path: string, mayVisit: (items: number) => boolean): string[][] | undefined {
    const steps = stepsBeyondDots(path);
    if (!steps || namesOneValue(steps) || this.hasAsDotted(this.resolve(path.split('.')))) return [this.keysOf(path)];

    let places: string[][] = [[]];
    for (const step of steps) {
      if (step !== ANY_ITEM) {
        for (const place of places) place.push(step);
        continue;
      }
      const lists = places.map((place) => this.resolve(place));
      if (lists.some((list) => this.isCutAt(list))) return undefined;
      const items = lists.map((list) => this.itemsAt(list));
      if (!mayVisit(items.reduce((count, { length }) => count + length, 0))) return undefined;
      places = places.flatMap((place, index) => items[index]!.map((item) => [...place, item]));
    }
    return places.map((place) => this.resolve(place));
  }

  valueAt(path: string): unknown {
    return walk(this.root, this.keysOf(path));
  }

  stringAt(path: string): string | undefined {
    const value = this.valueAt(path);
    return typeof value === 'string' && value.trim() ? value : undefined;
  }

  /** A string, or a number with the digits that the body has, however many. */
  literalAt(path: string): string | undefined {
    if (typeof this.valueAt(path) !== 'number') return this.stringAt(path);
    return this.writtenAt(this.keysOf(path)) as string;
  }

  /** For reading numbers only: the value, with each number in it as the text that it was written in. */
  writtenAt(keys: string[]): unknown {
    return walk((this.rootAsWritten ??= withNumbersAsWritten(this.json)), keys);
  }

  /** Whether deeper levels were left unread. */
  get isCut(): boolean {
    return this.levels !== Infinity;
  }

  /** Whether the value, or a part of it, lies in a level that was left unread. */
  isCutAt(keys: string[]): boolean {
    if (!this.isCut) return false;
    const value = walk(this.root, keys.slice(0, this.levels));
    return keys.length >= this.levels && typeof value === 'object' && value !== null;
  }
}
