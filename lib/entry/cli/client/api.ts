import { setTimeout as sleep } from 'node:timers/promises';
import { credentials, type Credentials } from './credentials';
import { causeOf, CommandFailure, EXIT, exitCodeOf } from './failure';

const TIMEOUT_MS = 30_000;
/** Limits that pass by themselves within moments. */
const WORTH_WAITING = new Set<string | undefined>(['rate_limited', 'workspace_busy', 'too_much_work']);

type Fields = Record<string, unknown>;

/** A value as it arrives, with its dates as text. */
export type Json<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Json<Value[Key]> }
    : Value;

export class Api {
  constructor(private readonly login: Credentials = credentials()) {}

  get url(): string {
    return this.login.url;
  }

  async bytes(path: string, body?: Fields): Promise<Buffer> {
    const { url, apiKey } = this.login;
    const unreachable = (error: unknown): never => {
      throw new CommandFailure(EXIT.unreachable, `Could not reach ${url}: ${causeOf(error)}`);
    };
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${encodeURIComponent(apiKey)}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(unreachable);
    const bytes = Buffer.from(await response.arrayBuffer().catch(unreachable));
    if (response.ok) return bytes;

    const { error } = this.parse<{ error?: { code: string; message: string } }>(bytes);
    if (!WORTH_WAITING.has(error?.code))
      throw new CommandFailure(
        exitCodeOf(response.status),
        error?.message ?? `${url} answered ${response.status}.`,
        error?.code,
      );
    await sleep(Number(response.headers.get('retry-after')) * 1000);
    return this.bytes(path, body);
  }

  async get<Answer>(path: string, query: Fields = {}): Promise<Json<Answer>> {
    const given = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
    return this.parse(await this.bytes(`${path}?${new URLSearchParams(given)}`));
  }

  async post<Answer>(path: string, body: Fields = {}): Promise<Json<Answer>> {
    return this.parse(await this.bytes(path, body));
  }

  private parse<Answer>(bytes: Buffer): Answer {
    try {
      return JSON.parse(bytes.toString()) as Answer;
    } catch {
      throw new CommandFailure(EXIT.unreachable, `${this.login.url} did not answer as Relevo does.`);
    }
  }
}

export const inPath = (id: string): string => encodeURIComponent(id.trim());
