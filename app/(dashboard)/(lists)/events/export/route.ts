import { exportRoute } from '@/lib/dashboard/load-log';
import { exportEvents } from '@/lib/exports/export-events';

export const GET = exportRoute(exportEvents);
