import type { z } from 'zod';
import type { updateEndpointInput } from '../../endpoints/update-endpoint';
import type { Submission } from './action';

type RequestSettings = Pick<z.input<typeof updateEndpointInput>, 'auth' | 'forwardPath' | 'successStatuses'>;

/** Empty fields keep what is stored, since the form cannot show it. */
function authOf({ text }: Submission): RequestSettings['auth'] {
  const [username, password] = [text('auth.username').trim(), text('auth.password')];
  if (text('removeAuth')) return null;
  return username || password ? { type: 'basic', username, password } : undefined;
}

/** The rarer settings in an endpoint's form. A form that does not show them has none in use. */
export function requestSettingsOf(submission: Submission): RequestSettings {
  const { text } = submission;
  const statuses = text('successStatuses').split(/[\s,;]+/);
  return {
    auth: authOf(submission),
    forwardPath: Boolean(text('forwardPath')),
    successStatuses: statuses.filter(Boolean).map(Number),
  };
}
