import { storableKey } from '../platform/storable-text';
import { walk } from '../payloads/json-body';
import type { Payload } from '../payloads/payload';
import { folded } from './fold';

/** How many characters of long texts and lists all the endpoints together may compare in one body. */
const MAX_COMPARED = 2_000_000;
/** Up to this much is always compared. The limits on endpoints and conditions bound its total. */
const SHORT = 256;
/** Changing the case of text past ASCII is this much slower, for each further byte that it takes in UTF-8. */
const NON_ASCII_WEIGHT = 8;

/** What an item of a list counts as. */
const CHARACTERS_PER_ITEM = 16;

/** What bytes become that are not valid in their charset. */
export const isGarbled = (value: unknown): boolean => typeof value === 'string' && value.includes('\uFFFD');

/** A value of the body. `isCut` if it lies in a level of a large body that was not read. */
export type Field = { keys: string[]; value: unknown; isCut: boolean; isGarbled: boolean };

/** An event while its endpoints' rules look at it. Whatever several of them need is worked out once. */
export class RoutedEvent {
  private read: Payload | undefined;
  private typeFolded: string | undefined;
  private fields: Map<string, Field[] | undefined> | undefined;
  private texts: Map<string, string | undefined> | undefined;
  private orderKeys: Map<string, string | null> | undefined;
  private compared = 0;

  /** The body is read only if a rule needs it. */
  constructor(
    readonly type: string | null | undefined,
    private readonly readPayload: () => Payload,
  ) {}

  get payload(): Payload {
    return (this.read ??= this.readPayload());
  }

  get foldedType(): string {
    return (this.typeFolded ??= folded(this.type ?? ''));
  }

  /** Counts work, in characters. False if it no longer fits in the event's limit, and must not be done. */
  mayCompare(characters: number): boolean {
    if (characters <= SHORT) return true;
    if (this.compared + characters > MAX_COMPARED) return false;
    this.compared += characters;
    return true;
  }

  mayVisit(items: number): boolean {
    return this.mayCompare(items * CHARACTERS_PER_ITEM);
  }

  /** The values that a path names: one, or with `[*]` one for each item. Nothing if they are past the limits. */
  fieldsAt(path: string): Field[] | undefined {
    if (!(this.fields ??= new Map()).has(path)) {
      const { payload } = this;
      const fields = payload
        .placesOf(path, (items) => this.mayVisit(items))
        ?.map((keys) => {
          const value = walk(payload.root, keys);
          const hasGarbled = Array.isArray(value) ? value.some(isGarbled) : isGarbled(value);
          return { keys, value, isCut: payload.isCutAt(keys), isGarbled: hasGarbled };
        });
      this.fields.set(path, fields);
    }
    return this.fields.get(path);
  }

  /**
   * A text of the body as it is compared, or its first `length` characters. Nothing if that is past the limit. `key`
   * tells it from the other texts.
   */
  fold(key: string, text: string, length?: number): string | undefined {
    if (!(this.texts ??= new Map()).has(key)) {
      const part = text.trim().slice(0, length);
      const weight = NON_ASCII_WEIGHT * (Buffer.byteLength(part) - part.length);
      this.texts.set(key, this.mayCompare(part.length + weight) ? folded(part) : undefined);
    }
    return this.texts.get(key);
  }

  orderKeyAt(path: string): string | null {
    let key = (this.orderKeys ??= new Map()).get(path);
    if (key === undefined) {
      const value = this.payload.literalAt(path);
      key = value && this.mayCompare(value.length) ? storableKey(value) : null;
      this.orderKeys.set(path, key);
    }
    return key;
  }
}
