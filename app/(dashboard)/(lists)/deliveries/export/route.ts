import { exportRoute } from '@/lib/dashboard/load-log';
import { exportDeliveries } from '@/lib/exports/export-deliveries';

export const GET = exportRoute(exportDeliveries);
