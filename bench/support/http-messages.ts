/**
 * Cuts a socket's bytes into HTTP messages that have a Content-Length. The load and the receiver share the cores with
 * what they measure, and Node's own HTTP would cost as much as the relay does.
 */
export function onHttpMessages(socket, onMessage) {
  let chunks = [];
  let buffered = 0;
  let needed = 0;
  socket.setNoDelay(true).on('data', (chunk) => {
    chunks.push(chunk);
    if ((buffered += chunk.length) < needed) return;
    let bytes = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    needed = 0;
    for (let end = bytes.indexOf('\r\n\r\n'); end !== -1; end = bytes.indexOf('\r\n\r\n')) {
      const head = bytes.latin1Slice(0, end);
      needed = end + 4 + Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0);
      if (bytes.length < needed) break;
      onMessage(head, bytes.subarray(end + 4, needed));
      bytes = bytes.subarray(needed);
      needed = 0;
    }
    chunks = bytes.length > 0 ? [bytes] : [];
    buffered = bytes.length;
  });
}
