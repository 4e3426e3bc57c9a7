import type { Channel } from '../../alerts/channel';

/** A channel that only goes by its address has no name in its form. */
export function channelFormValues({ name, label, kinds }: Channel): { name: string | null; kinds: Channel['kinds'] } {
  return { name: name === label ? null : name, kinds };
}
