import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { SetupError } from '../../platform/errors';
import { newId } from '../../platform/ids';
import { providerNamed, signed } from '../../providers/providers';

type Options = { secret: string; type: string; file?: string; contentType: string; json?: boolean };
type RelayAnswer = { id?: string; duplicate?: boolean; error?: { code: string; message: string } };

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
  const response = await fetch(url.trim(), request).catch(failure('reach the relay URL'));
  const answer = (await response
    .json()
    .catch(failure(`read the answer (${response.status}) as a relay's`))) as RelayAnswer;

  if (json) console.log(JSON.stringify({ status: response.status, ...answer }));
  else if (response.ok) console.log(`${answer.duplicate ? 'Duplicate of' : 'Accepted as'} ${answer.id}`);
  else console.error(`Refused with ${response.status} ${answer.error?.code}: ${answer.error?.message}`);
  if (!response.ok) process.exitCode = 1;
}
