import { download } from '@/lib/api/download';
import { loadById, type IdProps } from '@/lib/dashboard/load-by-id';
import { getRejectionBody } from '@/lib/ingest/read-rejections';

export function GET(_: Request, props: IdProps): Promise<Response> {
  return loadById(props, async (tenant, id) => download(await getRejectionBody(tenant, id), id));
}
