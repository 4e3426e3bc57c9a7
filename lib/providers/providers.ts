import { omnibuy } from './omnibuy';
import type { Message, Provider } from './provider';

const PROVIDERS = { omnibuy } satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;
export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];

export function providerNamed(name: string): Provider {
  return PROVIDERS[name as ProviderName];
}

export function signed(provider: Provider, message: Message, secret: string): Message {
  return { body: message.body, headers: { ...message.headers, ...provider.sign(message, secret, Date.now()) } };
}
