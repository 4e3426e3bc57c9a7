import { httpDestination } from '../destinations/http/destination';
import { httpRequest, httpTarget } from '../destinations/http/request';
import { splitCredentials } from '../egress/basic-auth';
import { translatorFor } from '../i18n/translator';
import { db, type Row } from '../platform/db/database';
import { DAY, MINUTE } from '../platform/duration';
import { decrypt } from '../platform/crypto/encryption';
import { sendMail } from '../platform/mail';
import { returnAllowance, takeAllowance } from '../platform/db/rate-limit';
import { standardHeaders } from '../providers/standard-signature';
import type { Outcome } from '../queue/outcome';
import { workspaceUrl } from '../tenancy/workspace';
import { textValuesOf, toAlert, type Alert } from './alert';

/** Anyone can sign up with a stranger's address. An owner who never confirmed theirs must still hear of an outage. */
const WHILE_UNCONFIRMED = { limit: 10, windowMs: DAY };
/** A message that is older than this says so, or it would be read as news. */
const LATE = 5 * MINUTE;

export type Message = Row.AlertMessage & {
  alert: Row.Alert & { workspace: Row.Workspace };
  channel: Row.AlertChannel | null;
};

export type Result = Pick<Outcome, 'error' | 'isFinal' | 'retryAt'> & Partial<Pick<Outcome, 'statusCode'>>;

function wording(alert: Alert, locale: string): { title: string; text: string } {
  const t = translatorFor(locale);
  const values = textValuesOf(alert);
  const minutes = Math.floor((Date.now() - alert.createdAt.getTime()) / MINUTE);
  const delay = minutes * MINUTE >= LATE ? `\n${t('alerts.late', { minutes })}` : '';
  return { title: t(`alerts.title.${alert.kind}`, values), text: t(`alerts.text.${alert.kind}`, values) + delay };
}

/** In Slack's text these three begin links and mentions. */
const asSlackText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function byWebhook(channel: Row.AlertChannel, alert: Alert): Promise<Result> {
  const { title, text } = wording(alert, channel.language);
  const payload = {
    text: asSlackText(`${title}\n${text}\n${alert.url}`),
    mrkdwn: false,
    alert: { ...alert, workspaceId: channel.workspaceId },
  };
  const body = Buffer.from(JSON.stringify(payload));
  const signature = standardHeaders(alert.id, body, [decrypt(channel.secret!, channel.id)], Date.now());
  // A relay URL refuses a request with Relevo-Alert, so that no alert can cause another.
  const headers = { 'Content-Type': 'application/json', 'Relevo-Alert': alert.kind };
  const target = httpTarget(splitCredentials(decrypt(channel.address, channel.id)));
  return httpDestination.send(httpRequest({ headers, ownHeaders: signature, body, secrets: () => [] }, target));
}

async function byMail({ channel, userId, locale, alert: { workspace } }: Message, alert: Alert): Promise<Result> {
  const user = await db().user.findFirst({
    where: {
      ...(channel ? { email: decrypt(channel.address, channel.id) } : { id: userId! }),
      memberships: { some: { workspaceId: workspace.id } },
    },
  });
  if (!user) return { error: 'not_member', isFinal: true };
  const language = locale ?? user.locale;
  const { title, text } = wording(alert, language);
  const footer = translatorFor(language)('alerts.mailFooter', {
    workspace: workspace.name,
    url: workspaceUrl(workspace.id, '/alerts'),
  });
  const allowance = user.verifiedAt ? undefined : `alert mail ${user.email}`;
  if (allowance && !(await takeAllowance(allowance, WHILE_UNCONFIRMED)).isAllowed) return { error: 'unconfirmed' };
  try {
    await sendMail({ to: user.email, subject: title, text: `${text}\n\n${alert.url}\n\n${footer}\n` });
  } catch (error) {
    if (allowance) await returnAllowance(allowance);
    throw error;
  }
  return { error: null };
}

/** Sends one message. */
export async function tell(message: Message): Promise<Result> {
  const alert = toAlert(message.alert);
  return message.channel?.type === 'webhook' ? byWebhook(message.channel, alert) : byMail(message, alert);
}
