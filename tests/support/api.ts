import { until } from './until';

export function apiClient(url, apiKey) {
  /** Any answer, as `{ status, headers, body }`. */
  async function call(method, path, body) {
    const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    const isJson = response.headers.get('content-type')?.includes('application/json');
    const answer = isJson ? await response.json() : Buffer.from(await response.arrayBuffer());
    return { status: response.status, headers: response.headers, body: answer };
  }

  const succeeding = (method) => async (path, body) => {
    const answer = await call(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  const [get, post, patch, remove] = ['GET', 'POST', 'PATCH', 'DELETE'].map(succeeding);

  return {
    call,
    get,
    post,
    patch,
    delete: remove,

    /** Every item of a list, through all its pages. */
    async all(path) {
      const items = [];
      let cursor = '';
      do {
        const page = await get(`${path}${path.includes('?') ? '&' : '?'}limit=250&cursor=${cursor}`);
        items.push(...page.data);
        cursor = page.nextCursor;
      } while (cursor);
      return items;
    },

    /** A new source with an endpoint for each URL. */
    async connect(...urls) {
      const source = await post('/sources', { name: 'Shop' });
      const endpoints = [];
      for (const url of urls) endpoints.push(await post('/endpoints', { url, sourceIds: [source.id] }));
      return { source, endpoints, endpoint: endpoints[0] };
    },

    /** Waits for a delivery of the event that has this status, and returns it with its attempts. */
    async deliveryOnce(eventId, status, timeout) {
      const { id } = await until(
        async () => (await get(`/deliveries?eventId=${eventId}&status=${status}`)).data[0],
        timeout,
      );
      return get(`/deliveries/${id}`);
    },
  };
}
