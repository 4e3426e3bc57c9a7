import { getTranslations } from 'next-intl/server';
import { downloadFile } from '../api/download';
import { tenantOfForm, userIfSignedIn } from '../session/current-viewer';
import type { ExportFile } from '../../exports/export-log';
import { translateError } from '../../i18n/translate-error';
import { isRequestError } from '../../platform/errors';
import { answerOf } from '../../platform/http/answer';
import type { Tenant } from '../../tenancy/tenant';
import type { Query } from './query';

/**
 * The handler of a log's download. A browser saves whatever a download is answered with, so the page first asks with
 * `check`, which is answered with the text of what stands in the way, or with nothing.
 */
export function exportRoute(
  exportFile: (tenant: Tenant, query: Query) => Promise<ExportFile>,
): (request: Request) => Promise<Response> {
  return async ({ url }) => {
    const { check, workspaceId = '', ...query } = Object.fromEntries(new URL(url).searchParams);
    if (check && !(await userIfSignedIn())) return new Response((await getTranslations('logs'))('exportSignedOut'));
    try {
      const tenant = await tenantOfForm(workspaceId);
      return check ? new Response('') : await downloadFile(exportFile(tenant, query));
    } catch (error) {
      if (!isRequestError(error)) throw error;
      const refusal = check ? {} : { status: error.status, headers: answerOf(error).headers };
      return new Response(await translateError(error), refusal);
    }
  };
}
