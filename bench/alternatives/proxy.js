// Verifies and forwards, and stores nothing. Its 200 is the endpoint's, since nothing else would make it safe.
import { deliver, serve } from './relay.js';

await serve(deliver);
