import { cache } from 'react';
import { CONCERNS } from '../../alerts/concerns';
import type { View } from '../../logs/views';
import { countFailedUpTo } from '../../stats/count-failed';
import { currentTenant } from '../session/current-viewer';
import { currentConcerns, currentFigure } from './workspace';

/** Every page has the badges, so they must not count a large backlog. One more than this stands for "more". */
export const LARGEST_BADGE = 999;

const countOf = (view: View) => async (): Promise<number> => (await currentFigure(view)).count;

/** The sections that list rows which need attention. */
const COUNTS: Record<string, () => Promise<number>> = {
  failed: cache(async () => countFailedUpTo(await currentTenant(), LARGEST_BADGE + 1)),
  held: countOf(CONCERNS.events_held(undefined)),
  rejections: countOf({ of: 'rejections' }),
};

/** The number of rows that a section lists, or else a dot if its page tells of a concern. The overview tells of all. */
export async function badgeOf(section: string): Promise<number | 'dot' | undefined> {
  const count = await COUNTS[section]?.();
  if (count) return Math.min(count, LARGEST_BADGE + 1);
  const isConcerned = (await currentConcerns()).some(
    ({ kind, subjectId }) => section === 'overview' || CONCERNS[kind](subjectId) === `/${section}`,
  );
  return isConcerned ? 'dot' : undefined;
}

/** Changes whenever a badge in the sidebar does. */
export async function badgeFigures(): Promise<string> {
  return (await Promise.all(['overview', 'usage', ...Object.keys(COUNTS)].map(badgeOf))).join();
}
