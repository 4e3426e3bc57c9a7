import type { Headers } from '../../payloads/message';
import { readableStart, type ReadableStart } from '../../payloads/readable-start';
import { storableText } from '../../platform/storable-text';
import type { Outcome } from '../../queue/outcome';
import type { FailureCause } from '../failure-causes';
import { scrub } from '../scrub';
import { KEPT_RESPONSE_BYTES, type Answer } from './exchange';
import { isLoopAnswer } from './loops';
import { causeOfError, isOwnFault } from './network-errors';
import type { HttpRequest } from './request';
import { retryTimeOf } from './retry-after';

export const KEPT_DETAIL_LENGTH = 500;

function causeOfStatus(statusCode: number, successStatuses: number[]): FailureCause | null {
  if (statusCode < 300 || successStatuses.includes(statusCode)) return null;
  return statusCode < 400 ? 'redirect' : 'http_status';
}

/** Decoded before it is stored, since only then can secrets be found in it. */
function textOf(chunks: Buffer[], header: (name: string) => string | null): ReadableStart {
  if (chunks.length === 0) return { text: '', isCut: false };
  const headers: Headers = { 'content-type': header('content-type') ?? '' };
  const encoding = header('content-encoding');
  if (encoding) headers['content-encoding'] = encoding;
  return readableStart({ headers, body: Buffer.concat(chunks) }, KEPT_RESPONSE_BYTES);
}

/** The status line decides, whatever came after it. Throws if this process ran out of something. */
export function judgeAnswer(answer: Answer, { successStatuses, secrets }: HttpRequest): Outcome<FailureCause> {
  const { statusCode, headers, chunks, error } = answer;
  const header = (name: string): string | null => [headers?.[name]].flat()[0] ?? null;
  const asDetail = (text: string | null | undefined): string | null =>
    text ? scrub(storableText(text, KEPT_DETAIL_LENGTH), secrets(), text.length > KEPT_DETAIL_LENGTH) : null;

  if (statusCode === null) {
    if (error && isOwnFault(error)) throw error;
    const cause = error ? causeOfError(error) : 'timeout';
    return { error: cause, statusCode, errorDetail: asDetail(error?.message), response: null };
  }

  const { text, isCut } = textOf(chunks, header);
  const response = text ? scrub(storableText(text), secrets(), isCut || !answer.isWhole) : null;
  if (isLoopAnswer(statusCode, text)) return { error: 'loop', isFinal: true, statusCode, errorDetail: null, response };

  const cause = causeOfStatus(statusCode, successStatuses);
  const whyUnread = headers ? null : (error?.message ?? 'The headers of the answer did not end in time.');
  return {
    error: cause,
    retryAt: cause ? retryTimeOf(statusCode, header('retry-after'), Date.now()) : undefined,
    statusCode,
    errorDetail: asDetail(cause === 'redirect' ? header('location') : whyUnread),
    response,
  };
}
