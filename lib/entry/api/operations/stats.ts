import { attentionSchema, readAttention } from '../../../stats/attention';
import { mapSchema, readMap } from '../../../stats/map';
import { readTraffic, trafficInput, trafficSchema } from '../../../stats/traffic';
import { operation, type Operation } from '../operation';

export const statsOperations: Operation[] = [
  operation({
    name: 'readTraffic',
    summary: 'Read what was received, delivered and failed over time',
    method: 'GET',
    path: '/stats/traffic',
    input: trafficInput,
    output: trafficSchema,
    run: ({ tenant, input }) => readTraffic(tenant, input),
  }),
  operation({
    name: 'readAttention',
    summary: 'Count what has not been delivered, with failures by endpoint and cause',
    method: 'GET',
    path: '/stats/attention',
    output: attentionSchema,
    run: ({ tenant }) => readAttention(tenant),
  }),
  operation({
    name: 'readMap',
    summary: 'Read which sources feed which endpoints, with the rate and health of each link',
    method: 'GET',
    path: '/stats/map',
    output: mapSchema,
    run: ({ tenant }) => readMap(tenant),
  }),
];
