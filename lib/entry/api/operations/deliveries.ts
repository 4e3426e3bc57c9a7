import { deliveryDetailSchema, deliverySchema } from '../../../logs/delivery';
import { attemptDetailSchema, getAttempt, getAttemptInput } from '../../../logs/get-attempt';
import { getDelivery } from '../../../logs/get-delivery';
import { listDeliveries, listDeliveriesInput } from '../../../logs/list-deliveries';
import { resendDelivery, retryDelivery } from '../../../replays/retry-delivery';
import { logPageSchema } from '../../../logs/read-log';
import { exportDeliveries, exportDeliveriesInput } from '../../../exports/export-deliveries';
import { downloadFile } from '../download';
import { operation, type Operation } from '../operation';

export const deliveryOperations: Operation[] = [
  operation({
    name: 'listDeliveries',
    summary: 'List deliveries',
    method: 'GET',
    path: '/deliveries',
    input: listDeliveriesInput,
    output: logPageSchema(deliverySchema),
    run: ({ tenant, input }) => listDeliveries(tenant, input),
  }),
  operation({
    name: 'exportDeliveries',
    summary: 'Download all the deliveries that match a filter, as CSV or as JSON Lines with bodies',
    method: 'GET',
    path: '/deliveries/export',
    input: exportDeliveriesInput,
    run: ({ tenant, input }) => downloadFile(exportDeliveries(tenant, input)),
  }),
  operation({
    name: 'getDelivery',
    summary: 'Read a delivery with its attempts',
    method: 'GET',
    path: '/deliveries/:id',
    output: deliveryDetailSchema,
    run: ({ tenant, id }) => getDelivery(tenant, id),
  }),
  operation({
    name: 'getAttempt',
    summary: 'Read one attempt of a delivery, with the request that it made',
    method: 'GET',
    path: '/deliveries/:id/attempt',
    input: getAttemptInput,
    output: attemptDetailSchema,
    run: ({ tenant, id, input }) => getAttempt(tenant, id, input),
  }),
  operation({
    name: 'retryDelivery',
    summary: 'Make one extra attempt now, unless the delivery has succeeded',
    method: 'POST',
    path: '/deliveries/:id/retry',
    status: 202,
    output: deliveryDetailSchema,
    run: ({ tenant, id }) => retryDelivery(tenant, id),
  }),
  operation({
    name: 'resendDelivery',
    summary: 'Make one extra attempt now, even if the delivery has succeeded',
    method: 'POST',
    path: '/deliveries/:id/resend',
    status: 202,
    output: deliveryDetailSchema,
    run: ({ tenant, id }) => resendDelivery(tenant, id),
  }),
];
