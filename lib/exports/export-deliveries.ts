import type { z } from 'zod';
import { deliverySchema } from '../logs/delivery';
import { deliveryFilterSchema } from '../logs/delivery-filter';
import { DELIVERY_LOG } from '../logs/list-deliveries';
import { parseInput } from '../platform/input';
import type { Tenant } from '../tenancy/tenant';
import { exportLog, formatField, type ExportFile } from './export-log';

export const exportDeliveriesInput = deliveryFilterSchema.extend(formatField);

export async function exportDeliveries(
  tenant: Tenant,
  input: z.input<typeof exportDeliveriesInput>,
): Promise<ExportFile> {
  const { format, ...filter } = parseInput(exportDeliveriesInput, input);
  return exportLog(
    tenant,
    {
      name: 'deliveries',
      log: DELIVERY_LOG,
      columns: [...deliverySchema.keyof().options, 'sourceName'],
      idsIn: ({ sourceId }) => [sourceId],
      withNames: (delivery, nameOf) => ({ ...delivery, sourceName: nameOf(delivery.sourceId) }),
      eventIdOf: ({ eventId }) => eventId,
    },
    filter,
    format,
  );
}
