import { exportRoute } from '@/lib/dashboard/export-route';
import { exportDeliveries } from '@/lib/exports/export-deliveries';

export const GET = exportRoute(exportDeliveries);
