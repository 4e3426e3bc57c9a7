import { getTranslations } from 'next-intl/server';
import { refresh } from 'next/cache';
import { unstable_rethrow } from 'next/navigation';
import type { ReactNode } from 'react';
import type { FormValues } from '../dashboard/form-changes';
import { tenantOfForm } from '../session/current-viewer';
import type { Curl } from '../../exports/event-as-curl';
import type { RoutingPreview } from '../../routing/preview-routing';
import type { RoutingSuggestions } from '../../routing/suggest-routing';
import type { Count } from '../../logs/scan';
import { translateError } from '../../i18n/translate-error';
import { isOutage } from '../../platform/db/database';
import { isRequestError, RequestError } from '../../platform/errors';
import { idFromPath } from '../../platform/input';
import { log } from '../../platform/log';
import { flushSchedulerAfterAnswer } from '../server/next-mount';
import type { Tenant } from '../../tenancy/tenant';

export type ActionResult = {
  /** Shown beside `field` if the form has it, else under the form. */
  error?: string;
  field?: string;
  /** The error is about something that is gone or has moved on, so the page that offered it is out of date. */
  isOutdated?: boolean;
  /** The stored values that a settings form was about to replace unseen. */
  conflicts?: FormValues;
  /** The values that a settings form changed, as they are now stored. */
  saved?: FormValues;
  message?: string;
  goTo?: string;
  count?: Count;
  summary?: ReactNode;
  secret?: string;
  /** The id of the new key or invitation that `secret` belongs to, or its version. */
  secretOf?: string;
  curl?: Curl;
  preview?: RoutingPreview;
  suggestions?: RoutingSuggestions;
};
export type Action = (form: FormData) => Promise<ActionResult>;

export type Submission = {
  /** A field's text, which is empty when the field is absent. */
  text: (name: string) => string;
  texts: (name: string) => string[];
  /** The hidden field that names what the action is about. */
  id: () => string;
  t: Awaited<ReturnType<typeof getTranslations<'done'>>>;
};

function asRequestError(error: unknown): RequestError {
  unstable_rethrow(error);
  if (isRequestError(error)) return error;
  log().error({ error }, 'A dashboard action failed');
  return isOutage(error) ? new RequestError(503, 'unavailable') : new RequestError(500, 'internal_error');
}

/** A server action that anyone may call. A refusal comes back translated, and success refreshes the page. */
export function publicAction(run: (submission: Submission) => Promise<ActionResult>): Action {
  return async (form) => {
    flushSchedulerAfterAnswer();
    const texts = (name: string): string[] => form.getAll(name).filter((value) => typeof value === 'string');
    const text = (name: string): string => texts(name)[0] ?? '';
    try {
      const result = await run({ text, texts, id: () => idFromPath(text('id')), t: await getTranslations('done') });
      if (result.message && !result.goTo) refresh();
      return result;
    } catch (error) {
      const refusal = asRequestError(error);
      const isOutdated = [404, 409].includes(refusal.status);
      return {
        error: await translateError(refusal),
        field: refusal.values.field?.toString(),
        ...(isOutdated && { isOutdated }),
      };
    }
  };
}

/** A server action of a signed-in user, in the workspace that the form was shown in. */
export function action(run: (tenant: Tenant, submission: Submission) => Promise<ActionResult>): Action {
  return publicAction(async (submission) => run(await tenantOfForm(submission.text('workspaceId')), submission));
}
