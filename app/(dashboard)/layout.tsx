export { DashboardFrame as default } from '@/components/shell/dashboard-frame';
