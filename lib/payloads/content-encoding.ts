import { brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';
import type { Message } from './message';
import type { BodyProblem } from './unreadable';

export type EncodingProblem = Extract<BodyProblem, 'unknown_encoding' | 'broken_encoding' | 'too_large'>;

type Decoder = (bytes: Buffer, options: { maxOutputLength: number; finishFlush?: number }) => Buffer;

/** Each layer can be as large as the limit, so their number bounds the work. */
const MAX_LAYERS = 2;
const ZLIB_METHOD = 8;

// HTTP's "deflate" has a zlib header, but PHP's gzdeflate and .NET's DeflateStream write none.
const inflate: Decoder = (bytes, options) =>
  ((bytes[0]! & 0x0f) === ZLIB_METHOD ? inflateSync : inflateRawSync)(bytes, options);

const DECODERS = new Map<string, Decoder>([
  ['gzip', gunzipSync],
  ['x-gzip', gunzipSync],
  ['deflate', inflate],
  ['br', brotliDecompressSync],
]);

/** The declared content encodings, in the order that the sender applied them. */
export function encodingsOf({ headers }: Pick<Message, 'headers'>): string[] {
  const names = headers['content-encoding']?.toLowerCase().split(',') ?? [];
  return names.map((name) => name.trim()).filter((name) => name && name !== 'identity');
}

/**
 * The body with its content encoding undone, or why that failed. Decompression stops at `limit` bytes. A body that
 * declares no encoding is returned itself, whatever its size. With `mayBeCut`, a missing end is no failure.
 */
export function decompressedBody(message: Message, limit: number, mayBeCut: boolean = false): Buffer | EncodingProblem {
  const encodings = encodingsOf(message);
  if (encodings.length > MAX_LAYERS || !encodings.every((name) => DECODERS.has(name))) return 'unknown_encoding';
  try {
    return encodings.reduceRight((bytes, name) => {
      const flush = name === 'br' ? constants.BROTLI_OPERATION_FLUSH : constants.Z_SYNC_FLUSH;
      return DECODERS.get(name)!(bytes, { maxOutputLength: limit, finishFlush: mayBeCut ? flush : undefined });
    }, message.body);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? 'too_large' : 'broken_encoding';
  }
}
