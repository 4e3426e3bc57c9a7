import { numberAsWritten } from './number-as-written';

const utf8 = new TextDecoder();

/** Reads fields of a body by dotted path. A body that is not JSON has none. */
export class JsonBody {
  private readonly text: string;
  readonly root: unknown;

  constructor(body: Uint8Array) {
    this.text = utf8.decode(body);
    try {
      this.root = JSON.parse(this.text);
    } catch {
      this.root = undefined;
    }
  }

  valueAt(path: string): unknown {
    let value = this.root;
    for (const key of path.split('.')) {
      // Enumerable, so that neither "constructor" nor a list's "length" counts as a field.
      if (typeof value !== 'object' || !value || !Object.prototype.propertyIsEnumerable.call(value, key)) return;
      value = (value as Record<string, unknown>)[key];
    }
    return value;
  }

  stringAt(path: string): string | undefined {
    const value = this.valueAt(path);
    return typeof value === 'string' && value.trim() ? value : undefined;
  }

  /** A string, or a number with the digits that the body has, however many. */
  literalAt(path: string): string | undefined {
    return typeof this.valueAt(path) === 'number' ? numberAsWritten(this.text, path.split('.')) : this.stringAt(path);
  }
}
