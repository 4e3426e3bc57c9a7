import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Passes Inngest's calls on to Relevo's port. Each is an execution, and each run of `backoff` is one that sleeps. */
export async function startExecutionCounter(port) {
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming);
    const { method, url: path, headers } = incoming;
    if (method === 'POST') counter.executions++;
    if (path.includes('relevo-backoff')) counter.sleepingRuns.add(JSON.parse(body).ctx.run_id);
    request({ host: '127.0.0.1', port, method, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const counter = {
    url: `http://127.0.0.1:${server.address().port}`,
    executions: 0,
    sleepingRuns: new Set(),
    close: () => (server.close(), server.closeAllConnections()),
  };
  return counter;
}
