import { CONCERNS } from '../../alerts/concerns';
import type { View } from '../../logs/views';
import { currentConcerns, currentFigure } from './workspace';

/** The sections that list rows which need attention. */
const VIEWS: Record<string, View> = {
  failed: CONCERNS.deliveries_failed(undefined),
  held: CONCERNS.events_held(undefined),
  rejections: { of: 'rejections' },
};

/** The number of rows that a section lists, or else a dot if its page tells of a concern. The overview tells of all. */
export async function badgeOf(section: string): Promise<number | 'dot' | undefined> {
  const view = VIEWS[section];
  const count = view ? (await currentFigure(view)).count : 0;
  if (count > 0) return count;
  const isConcerned = (await currentConcerns()).some(
    ({ kind, subjectId }) => section === 'overview' || CONCERNS[kind](subjectId) === `/${section}`,
  );
  return isConcerned ? 'dot' : undefined;
}

/** Changes whenever a badge in the sidebar does. */
export async function badgeFigures(): Promise<string> {
  return (await Promise.all(['overview', 'usage', ...Object.keys(VIEWS)].map(badgeOf))).join();
}
