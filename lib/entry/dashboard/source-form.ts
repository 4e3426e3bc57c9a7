import type { HmacSettings } from '../../providers/hmac-settings';
import type { Source } from '../../sources/source';
import type { FormValues } from './form-changes';

const HMAC = 'hmac.';

type Settings = Partial<Pick<Source, 'name' | 'toleranceSeconds' | 'idPath' | 'typePath' | 'timePath'>>;

/** A source's settings with one value for each field of its form, so that two people can change different ones. */
export function sourceFormValues(source: Settings & { hmac?: Partial<HmacSettings> | null }): FormValues {
  const { name, toleranceSeconds, idPath, typePath, timePath, hmac } = source;
  return {
    ...{ name, idPath, typePath, timePath },
    toleranceSeconds: toleranceSeconds === null ? 'off' : toleranceSeconds,
    ...Object.fromEntries(Object.entries(hmac ?? {}).map(([field, value]) => [HMAC + field, value])),
  };
}

/** The other way round, for any of those fields. */
export function sourceInputOf(values: FormValues): Settings & { hmac?: Partial<HmacSettings> } {
  const input: FormValues & { hmac?: FormValues } = {};
  for (const [name, value] of Object.entries(values)) {
    if (name.startsWith(HMAC)) input.hmac = { ...input.hmac, [name.slice(HMAC.length)]: value };
    else input[name] = name === 'toleranceSeconds' && value === 'off' ? null : value;
  }
  return input;
}
