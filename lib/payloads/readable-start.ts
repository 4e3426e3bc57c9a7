import { decompressedBody, encodingsOf } from './content-encoding';
import { charsetOf, contentTypeOf, decodeText } from './content-type';
import type { Message } from './message';
import { xmlCharsetOf } from './read-xml';
import { mayNeedDecoding } from './search-text';

const MAX_DECOMPRESSED_BYTES = 256 * 1024;
/** zlib gives nothing of what passes its limit, so a body that does is tried again from less of its start. */
const SHARES_TRIED = [1, 1 / 8, 1 / 64];

export type ReadableStart = { text: string; isCut: boolean };

function decompressedStart({ headers, body }: Message): { bytes: Buffer; isCut: boolean } {
  // Plain text under a false header could pass for the start of a compressed stream.
  const isCompressed = encodingsOf({ headers }).length > 0 && /[^\t\n\r -~]/.test(body.toString('latin1', 0, 64));
  for (const share of isCompressed ? SHARES_TRIED : []) {
    const start = body.subarray(0, Math.ceil(body.length * share));
    const bytes = decompressedBody({ headers, body: start }, MAX_DECOMPRESSED_BYTES, true);
    if (typeof bytes !== 'string') return { bytes, isCut: share < 1 };
    if (bytes !== 'too_large') break;
  }
  return { bytes: body, isCut: false };
}

/** UTF-8 under another label would turn into other letters, among which no secret could be found. */
function isMislabelled(body: Buffer, charset: string): boolean {
  if (charset.startsWith('utf-16')) return body[0]! < 0xfe && !body.includes(0);
  // As a stream, so that a character cut in half is left out.
  const asUtf8 = new TextDecoder().decode(body, { stream: true });
  return /\P{ASCII}/u.test(asUtf8) && !asUtf8.includes('\uFFFD');
}

function inUtf8({ headers, body }: Message): Buffer {
  const { format, charset: label } = contentTypeOf(headers);
  try {
    const charset = charsetOf(body, label ?? (format === 'xml' ? xmlCharsetOf(body) : undefined));
    return charset === 'utf-8' || isMislabelled(body, charset) ? body : Buffer.from(decodeText(body, charset));
  } catch {
    return body;
  }
}

/**
 * The first `limit` bytes of a body's text, without its compression and charset. The body may itself be only a start.
 * What cannot be undone is left as it is.
 */
export function readableStart(message: Message, limit: number): ReadableStart {
  let { body } = message;
  let isCut = false;
  if (mayNeedDecoding(message)) {
    ({ bytes: body, isCut } = decompressedStart(message));
    body = inUtf8({ headers: message.headers, body });
  }
  return { text: body.toString('utf8', 0, limit), isCut: isCut || body.length > limit };
}
