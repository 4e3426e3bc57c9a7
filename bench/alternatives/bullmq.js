import { Queue, Worker } from 'bullmq';
import { deliver, serve } from './relay.js';

const connection = { host: '127.0.0.1', port: Number(process.env.REDIS_PORT) };
const queue = new Queue('deliveries', { connection });
new Worker('deliveries', (job) => deliver(job.data), { connection, concurrency: 100 });

const options = { attempts: 6, backoff: { type: 'exponential', delay: 60_000 }, removeOnComplete: true };
await serve((event) => queue.add('deliver', event, { ...options, jobId: event.id }));
