import { DEFAULT_MAX_BODY_BYTES, settings } from '../platform/settings';
import type { Provider } from '../providers/provider';

/** A provider that sends more than our limit gets its own, unless the operator chose a low one. */
export function bodyLimitOf({ maxBodyBytes = 0 }: Provider): number {
  const limit = settings().RELEVO_MAX_BODY_BYTES;
  return limit < DEFAULT_MAX_BODY_BYTES ? limit : Math.max(limit, maxBodyBytes);
}
