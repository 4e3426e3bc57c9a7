import type { Dispatcher } from 'undici';
import type { Connection, Reception } from './connection';

export const KEPT_RESPONSE_BYTES = 4096;

/** What came of one request. With neither a status nor an error, time ran out. */
export type Answer = {
  statusCode: number | null;
  /** Absent if they could not be read. */
  headers?: Record<string, string | string[] | undefined>;
  /** The start of the body. */
  chunks: Buffer[];
  isWhole: boolean;
  error?: Error;
  /** The receiver had given up the idle connection that the request went out on. */
  wasConnectionStale: boolean;
};

/** One request and its answer. A handler on undici's lowest level, which spares a stream for each answer. */
export class Exchange implements Dispatcher.DispatchHandler {
  private headers: Answer['headers'];
  private readonly chunks: Buffer[] = [];
  private received = 0;
  private reception?: Reception;
  private controller?: Dispatcher.DispatchController;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly connection: Connection,
    timeoutMs: number,
    private readonly resolve: (answer: Answer) => void,
  ) {
    this.timer = setTimeout(() => this.cutShort(), timeoutMs);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.timer) this.reception = this.connection.expectAnswer();
    else this.cutShort();
  }

  onResponseStart(_controller: unknown, _statusCode: number, headers: Answer['headers']): void {
    this.headers = headers;
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.chunks.push(chunk);
    this.received += chunk.length;
    if (this.received > KEPT_RESPONSE_BYTES) this.cutShort();
  }

  onResponseEnd(): void {
    this.finish(true);
  }

  onResponseError(_: unknown, error: Error): void {
    this.finish(false, error instanceof AggregateError ? error.errors[0] : error);
  }

  private cutShort(): void {
    this.finish(false);
    this.controller?.abort(new Error('The attempt is over.'));
  }

  private finish(isWhole: boolean, error?: Error): void {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    const { headers, chunks, reception } = this;
    const statusCode = reception?.statusCode ?? null;
    // Some servers say 408 as they close an idle connection.
    const isUnanswered = statusCode === 408 || (statusCode === null && error !== undefined);
    const wasConnectionStale = isUnanswered && reception?.isReused === true && !reception.reader.hasInterim;
    this.resolve({ statusCode, headers, chunks, isWhole, error, wasConnectionStale });
  }
}
