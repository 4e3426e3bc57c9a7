import { after } from 'next/server';
import { handleApiRequest } from '../api/app';
import { running } from '../deliveries/scheduler';
import { receiveWebhook } from '../ingest/receive-webhook';
import { toResponse } from '../platform/answer';
import { bodyStreamOf } from '../platform/read-body';

/** Keeps a serverless function alive, after it has answered, until the scheduler has heard of new work. */
export function flushSchedulerAfterAnswer(): void {
  after(() => running().scheduler?.flush());
}

export async function relayRoute(
  request: Request,
  { params }: { params: Promise<{ token: string }> },
): Promise<Response> {
  flushSchedulerAfterAnswer();
  const { token } = await params;
  const body = bodyStreamOf(request);
  return toResponse(
    await receiveWebhook({ method: request.method, token, headers: Object.fromEntries(request.headers), body }),
  );
}

export function apiRoute(request: Request): Promise<Response> {
  flushSchedulerAfterAnswer();
  return handleApiRequest(request);
}
