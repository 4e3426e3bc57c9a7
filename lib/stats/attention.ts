import { z } from 'zod';
import { CONCERN_KINDS, CONCERNS } from '../alerts/concerns';
import { figureOf, totalsOf, type Totals } from '../logs/views';
import { gapSchema } from '../rejections/gap';
import { listGaps } from '../rejections/read-gaps';
import { rejectionCountSchema } from '../rejections/rejection';
import { workspaceUrl } from '../tenancy/workspace';
import type { Tenant } from '../tenancy/tenant';
import { failureGroupSchema, groupFailures, withFailures } from './failures';
import { findConcerns, type Concern } from './find-concerns';

const concernSchema = z.object({
  kind: z.enum(CONCERN_KINDS).describe('Named as its alert is, if it has one.'),
  subjectId: z.string().describe('As in an alert.'),
  subjectName: z.string(),
  count: z.int().describe('As in an alert, but as of now.'),
  url: z.string().describe('The view in the dashboard that shows them.'),
});

export const attentionSchema = z.object({
  concerns: z.array(concernSchema).describe('What the overview lists. Empty when nothing needs attention.'),
  failures: z.array(failureGroupSchema),
  pending: z.record(z.string(), z.int()).describe('Deliveries that have not been attempted yet, by endpoint id.'),
  waitingEvents: z.array(z.object({ sourceId: z.string(), status: z.enum(['held', 'unrouted']), count: z.int() })),
  rejections: z.array(rejectionCountSchema),
  gaps: z.array(gapSchema).describe('Requests that could not be kept: the latest 50 of `GET /gaps`.'),
});

async function counted(tenant: Tenant, concern: Concern, totals: Totals): Promise<z.output<typeof concernSchema>> {
  const view = CONCERNS[concern.kind](concern.subjectId);
  const { count, href } =
    typeof view === 'string' ? { count: concern.count ?? 0, href: view } : await figureOf(view, totals);
  return { ...concern, count, url: workspaceUrl(tenant.workspaceId, href) };
}

/** All that has not reached its endpoint. */
export async function readAttention(tenant: Tenant): Promise<z.output<typeof attentionSchema>> {
  const [found, failures, gaps] = await Promise.all([findConcerns(tenant), groupFailures(tenant), listGaps(tenant)]);
  const totals = withFailures(totalsOf(tenant), failures);
  const [concerns, pending, waitingEvents, rejections] = await Promise.all([
    Promise.all(found.map((concern) => counted(tenant, concern, totals))),
    totals.deliveries('pending'),
    totals.events(),
    totals.rejections(),
  ]);
  return { concerns, failures, pending, waitingEvents, rejections, gaps: gaps.data };
}
