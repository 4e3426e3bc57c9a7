const HEADER_BYTES = 5;
const STARTUP = 0;
const ENDS_A_REQUEST = new Set([STARTUP, ...Buffer.from('QSX')]);

/**
 * Cuts a PostgreSQL client's bytes into whole requests: the startup packet, a simple query, or all messages up to a
 * Sync. Feed the returned function each chunk as it arrives.
 */
export function wireRequests(onRequest: (request: Buffer) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let nextMessage = 0;
  let needed = HEADER_BYTES;

  return (chunk) => {
    chunks.push(chunk);
    buffered += chunk.length;
    if (buffered < needed) return;

    let bytes = Buffer.concat(chunks);
    while (bytes.length >= (needed = nextMessage + HEADER_BYTES)) {
      const type = bytes[nextMessage]!;
      // The startup packet has no type: its first byte is the top of its length.
      const lengthAt = type === STARTUP ? nextMessage : nextMessage + 1;
      needed = lengthAt + bytes.readUInt32BE(lengthAt);
      if (bytes.length < needed) break;
      nextMessage = needed;
      if (!ENDS_A_REQUEST.has(type)) continue;
      onRequest(bytes.subarray(0, nextMessage));
      bytes = bytes.subarray(nextMessage);
      nextMessage = 0;
    }
    chunks = [bytes];
    buffered = bytes.length;
  };
}
