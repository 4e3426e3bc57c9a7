import pino from 'pino';
import { processWide } from './process-wide';
import { settings } from './settings';

/** Prisma's messages quote the query's arguments above their last line, and those can be bodies or secrets. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return {
    name: error.name,
    code: (error as { code?: unknown }).code,
    message: error.name.startsWith('Prisma') ? error.message.trim().split('\n').at(-1) : error.message,
    stack: error.stack?.split('\n').filter((line) => line.startsWith('    at ')),
  };
}

export const log = processWide('log', () =>
  pino({
    level: settings().RELEVO_LOG_LEVEL,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { error: describeError },
  }),
);
