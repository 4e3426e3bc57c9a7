import type { Format } from './content-type';
import { OWN_TEXT } from './field-tree';
import { JsonBody, walk } from './json-body';
import { withoutPrefix } from './read-xml';
import type { BodyProblem } from './unreadable';

/** How a body was read. */
export type Reading = {
  /** Absent if it is empty or unreadable. */
  format?: Format;
  problem?: BodyProblem;
  /** The content encodings that were undone. */
  encodings?: string[];
  /** Absent for UTF-8. */
  charset?: string;
  /** What the viewer shows and search looks in, as UTF-8: the fields as JSON, or else the text. Absent if that is the body itself. */
  decoded?: Buffer;
  /** The field or root element that holds the event. A path may leave it out. */
  wrapper?: string;
};

const isIndex = (key: string): boolean => /^\d+$/.test(key);

/**
 * The keys that a path means in a form or in XML, where one item looks like no list. So `item.0` is also a lone item,
 * and `item.sku` is that of the first. An attribute needs no `@`, and a field with attributes stands for its text.
 */
function resolve(root: unknown, wanted: string[]): string[] {
  const keys: string[] = [];
  let value = root;
  const enter = (key: string): boolean => {
    const inner = walk(value, [key]);
    if (inner === undefined) return false;
    keys.push(key);
    value = inner;
    return true;
  };
  for (const [index, key] of wanted.entries()) {
    if (Array.isArray(value) && !isIndex(key)) enter('0');
    const isLoneItem = key === '0' && !Array.isArray(value);
    if (!enter(key) && !enter(`@${key}`) && !isLoneItem) return [...keys, ...wanted.slice(index)];
  }
  enter(OWN_TEXT);
  return keys;
}

/** The fields of a body of any format. One that is unreadable has none. */
export class Payload extends JsonBody {
  constructor(
    json: Uint8Array,
    readonly reading: Reading,
    paths?: (string | null)[],
  ) {
    super(json, paths);
  }

  get format(): Format | undefined {
    return this.reading.format;
  }

  get problem(): BodyProblem | undefined {
    return this.reading.problem;
  }

  /** Whether some of the bytes that were read may not be UTF-8. */
  get hasReplacements(): boolean {
    return this.text.includes('\uFFFD');
  }

  /** The fields under the paths that people are offered. JSON in a form has the paths that it has on its own. */
  get fields(): unknown {
    const { format, wrapper } = this.reading;
    if (format !== 'form' || wrapper === undefined) return this.root;
    const { [wrapper]: inner, ...others } = this.root as Record<string, object>;
    return { ...others, ...inner };
  }

  private get hasLoneItems(): boolean {
    return this.format === 'form' || this.format === 'xml';
  }

  protected override itemsOf(value: unknown): string[] {
    return this.hasLoneItems && value !== undefined && !Array.isArray(value) ? ['0'] : super.itemsOf(value);
  }

  protected override resolve(given: string[]): string[] {
    const { format, wrapper } = this.reading;
    if (!this.hasLoneItems) return given;
    const wanted = format === 'xml' ? given.map(withoutPrefix) : given;
    const outer = resolve(this.root, wanted);
    if (wrapper === undefined) return outer;
    const inner = resolve(this.root, [wrapper, ...wanted]);
    return walk(this.root, inner) === undefined && walk(this.root, [wanted[0]!]) !== undefined ? outer : inner;
  }
}
