import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { SetupError } from '../../platform/errors';
import { newId } from '../../platform/ids';
import { providerNamed, signed } from '../../providers/providers';

type Options = { secret: string; type: string; file?: string; contentType: string; json?: boolean };

const relayAnswer = z.union([
  z.object({ id: z.string().startsWith('evt_'), duplicate: z.boolean().optional() }),
  z.object({ error: z.object({ code: z.string(), message: z.string() }) }),
]);

function failure(doing: string): (error: Error) => never {
  return (error) => {
    throw new SetupError(`Could not ${doing}: ${(error.cause as Error | undefined)?.message || error.message}`);
  };
}

export async function send(url: string, { secret, type, file, contentType, json }: Options): Promise<void> {
  const provider = providerNamed('omnibuy');
  const message = provider.sample({ id: newId('sample'), type, now: Date.now() });
  message.headers['content-type'] = contentType;
  if (file)
    message.body = await buffer(file === '-' ? process.stdin : createReadStream(file)).catch(failure(`read ${file}`));

  const { headers, body } = signed(provider, message, secret.trim());
  const request = { method: 'POST', headers, body: new Uint8Array(body), signal: AbortSignal.timeout(60_000) };
  const response = await fetch(url.trim(), { ...request, redirect: 'manual' }).catch(failure('reach the relay URL'));
  const answer = relayAnswer.safeParse(await response.json().catch(() => undefined)).data;
  if (!answer) throw new SetupError(`That address answered ${response.status}, but not as a relay URL does.`);

  if (json) console.log(JSON.stringify({ status: response.status, ...answer }));
  else if ('id' in answer) console.log(`${answer.duplicate ? 'Duplicate of' : 'Accepted as'} ${answer.id}`);
  else console.error(`Refused with ${response.status} ${answer.error.code}: ${answer.error.message}`);
  if (!response.ok) process.exitCode = 1;
}
