/** Header names are in lower case. */
export type Headers = Record<string, string>;
export type Message = { headers: Headers; body: Buffer };

export type Verdict = 'valid' | 'signature_missing' | 'signature_malformed' | 'signature_wrong';

/** What a message says of itself. `time` is in milliseconds. */
export type Facts = { id?: string; type?: string; time?: number | 'unreadable' };

/** Dotted paths into the body, where a source overrides its provider's. */
export type FieldPaths = { idPath: string | null; typePath: string | null; timePath: string | null };

export type Provider = {
  verify(message: Message, secret: string): Verdict;
  read(message: Message, paths: FieldPaths): Facts;
  /** The headers that make the message valid as of `now`. */
  sign(message: Message, secret: string, now: number): Headers;
  /** Matches the provider's own headers, which are passed on to endpoints. */
  ownHeaders: RegExp;
  /** An unsigned message as the provider would send it. */
  sample(event: { id: string; type: string; now: number }): Message;
};

/** From the columns of a payload or a rejection. */
export function messageOf(stored: { headers: string; body: Uint8Array | null }): Message {
  return { headers: JSON.parse(stored.headers) as Headers, body: Buffer.from(stored.body ?? []) };
}
