import type { z } from 'zod';
import { eventSchema } from '../events/event';
import { eventFilterSchema } from '../logs/event-filter';
import { EVENT_LOG } from '../logs/list-events';
import { parseInput } from '../platform/input';
import type { Tenant } from '../tenancy/tenant';
import { exportLog, formatField, type ExportFile } from './export-log';

export const exportEventsInput = eventFilterSchema.extend(formatField);

export async function exportEvents(tenant: Tenant, input: z.input<typeof exportEventsInput>): Promise<ExportFile> {
  const { format, ...filter } = parseInput(exportEventsInput, input);
  return exportLog(
    tenant,
    {
      name: 'events',
      log: EVENT_LOG,
      columns: [...eventSchema.keyof().options, 'sourceName', 'endpoints'],
      idsIn: ({ sourceId, deliveries }) => [sourceId, ...deliveries.map(({ endpointId }) => endpointId)],
      withNames: (event, nameOf) => ({
        ...event,
        sourceName: nameOf(event.sourceId),
        endpoints: event.deliveries.map(({ endpointId, status }) => `${nameOf(endpointId)} (${status})`).join(', '),
      }),
      eventIdOf: ({ id }) => id,
    },
    filter,
    format,
  );
}
