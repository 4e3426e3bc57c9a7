import '@shopify/shopify-api/adapters/web-api';
import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import * as octokit from '@octokit/webhooks-methods';
import { ApiVersion, LogSeverity, shopifyApi } from '@shopify/shopify-api';
import { createSHA256HMAC } from '@shopify/shopify-api/runtime';
import { isValidSlackRequest } from '@slack/bolt';
import { Webhook as StandardWebhook } from 'standardwebhooks';
import Stripe from 'stripe';
import { Webhook as SvixWebhook } from 'svix';
import { signature } from './omnibuy';

const seconds = (time) => Math.floor(time / 1000);
const hmac = (algorithm, secret, text, encoding) => createHmac(algorithm, secret).update(text).digest(encoding);
const plainSecret = () => randomBytes(16).toString('hex');
/** The same order in every event, made long ago, and written as no serializer would write it again. */
const json = (fields) =>
  `${JSON.stringify({ id: 1001, created_at: '2020-01-01T00:00:00Z', ...fields }).slice(0, -1)},  "total": 1.0, "name": "\\u00e9 ñ 🛒"}\n`;

function passes(check) {
  try {
    return (check(), true);
  } catch {
    return false;
  }
}

function standardSender(Webhook, family) {
  return {
    source: { provider: 'standard-webhooks' },
    newSecret: () => `whsec_${randomBytes(24).toString('base64')}`,
    isTimed: true,
    body: ({ type }) => json({ type, timestamp: '2020-01-01T00:00:00Z' }),
    headers: ({ id }) => ({ [`${family}-id`]: id }),
    sign: (body, secret, { id, at }) => ({
      [`${family}-timestamp`]: String(seconds(at)),
      [`${family}-signature`]: `v1a,${'A'.repeat(86)}== ${new Webhook(secret).sign(id, new Date(at), body)}`,
    }),
    accepts: (body, headers, secret) => passes(() => new Webhook(secret).verify(body, headers)),
  };
}

/**
 * Each provider as the outside world knows it, through its own SDK where it has one, and with none of Relevo's code.
 * `headers` must reach an endpoint as they are, and `accepts` is a handler written for that provider.
 */
export const SENDERS = {
  OmniBuy: {
    source: { provider: 'omnibuy' },
    newSecret: plainSecret,
    isTimed: true,
    body: ({ id, type, at }) => json({ id, type, timestamp: at }),
    headers: () => ({ 'x-omnibuy-shop': '7' }),
    sign: (body, secret) => ({ 'x-omnibuy-signature': signature(body, secret) }),
    accepts: (body, headers, secret) => headers['x-omnibuy-signature'] === signature(body, secret),
  },
  Stripe: {
    source: { provider: 'stripe' },
    newSecret: () => `whsec_${plainSecret()}`,
    isTimed: true,
    body: ({ id, type }) => json({ id, type, object: 'event', created: 1577836800 }),
    headers: () => ({ 'user-agent': 'Stripe/1.0 (+https://stripe.com/docs/webhooks)' }),
    sign: (payload, secret, { at }) => ({
      'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp: seconds(at) }),
    }),
    accepts: (body, headers, secret) =>
      passes(() => Stripe.webhooks.constructEvent(body, headers['stripe-signature'], secret)),
  },
  Shopify: {
    source: { provider: 'shopify' },
    newSecret: plainSecret,
    body: () => json(),
    headers: ({ id, type, at }) => ({
      'x-shopify-webhook-id': id,
      'x-shopify-event-id': 'one-action',
      'x-shopify-topic': type,
      'x-shopify-shop-domain': 'shop.myshopify.com',
      'x-shopify-api-version': '2025-10',
      'x-shopify-triggered-at': new Date(at).toISOString(),
    }),
    sign: async (body, secret) => ({ 'x-shopify-hmac-sha256': await createSHA256HMAC(secret, body) }),
    async accepts(rawBody, headers, apiSecretKey) {
      const app = { apiKey: 'key', apiSecretKey, hostName: 'localhost', apiVersion: ApiVersion.October25 };
      const { webhooks } = shopifyApi({ ...app, isEmbeddedApp: false, logger: { level: LogSeverity.Error } });
      return (await webhooks.validate({ rawBody, rawRequest: new Request('http://localhost', { headers }) })).valid;
    },
  },
  GitHub: {
    source: { provider: 'github' },
    newSecret: plainSecret,
    body: () => json(),
    headers: ({ id, type }) => ({
      'x-github-delivery': id,
      'x-github-event': type,
      'x-github-hook-id': '42',
      'user-agent': 'GitHub-Hookshot/044aadd',
    }),
    sign: async (body, secret) => ({
      'x-hub-signature-256': await octokit.sign(secret, body),
      'x-hub-signature': `sha1=${hmac('sha1', secret, body, 'hex')}`,
    }),
    accepts: async (body, headers, secret) =>
      (await octokit.verify(secret, body, headers['x-hub-signature-256'])) &&
      headers['x-hub-signature'] === `sha1=${hmac('sha1', secret, body, 'hex')}`,
  },
  Slack: {
    source: { provider: 'slack' },
    newSecret: plainSecret,
    isTimed: true,
    body: ({ id, type }) => json({ type: 'event_callback', event_id: id, event_time: 1577836800, event: { type } }),
    headers: () => ({ 'user-agent': 'Slackbot 1.0 (+https://api.slack.com/robots)' }),
    sign: (body, secret, { at }) => ({
      'x-slack-request-timestamp': String(seconds(at)),
      'x-slack-signature': `v0=${hmac('sha256', secret, `v0:${seconds(at)}:${body}`, 'hex')}`,
    }),
    accepts: (body, headers, signingSecret) => isValidSlackRequest({ body, headers, signingSecret }),
  },
  'Standard Webhooks': standardSender(StandardWebhook, 'webhook'),
  Svix: standardSender(SvixWebhook, 'svix'),
  WooCommerce: {
    source: { provider: 'hmac', hmac: { preset: 'woocommerce' } },
    newSecret: plainSecret,
    body: () => json(),
    headers: ({ id, type }) => ({
      'x-wc-webhook-delivery-id': id,
      'x-wc-webhook-topic': type,
      'x-wc-webhook-source': 'https://shop.example/',
    }),
    sign: (body, secret) => ({ 'x-wc-webhook-signature': hmac('sha256', secret, body, 'base64') }),
    accepts: (body, headers, secret) => headers['x-wc-webhook-signature'] === hmac('sha256', secret, body, 'base64'),
  },
  'HMAC with headers': {
    source: {
      provider: 'hmac',
      hmac: {
        header: ' X-Acme-Signature',
        algorithm: 'SHA512',
        encoding: 'base64url',
        prefix: 'HMAC ',
        idHeader: 'Delivery',
        typeHeader: 'X-Acme-Topic',
        timeHeader: 'X-Acme-Sent',
      },
    },
    newSecret: plainSecret,
    isTimed: true,
    body: () => json(),
    headers: ({ id, type }) => ({ delivery: id, 'x-acme-topic': type, 'x-acme-account': '7' }),
    sign: (body, secret, { at }) => ({
      'x-acme-sent': String(seconds(at)),
      'x-acme-signature': `HMAC ${hmac('sha512', secret, body, 'base64url')}`,
    }),
    accepts: (body, headers, secret) =>
      headers['x-acme-signature'] === `HMAC ${hmac('sha512', secret, body, 'base64url')}` &&
      Math.abs(seconds(Date.now()) - headers['x-acme-sent']) < 300,
  },
  'HMAC with paths': {
    source: {
      provider: 'hmac',
      hmac: { algorithm: 'sha1' },
      idPath: 'meta.id',
      typePath: 'meta.type',
      timePath: 'meta.at',
    },
    newSecret: plainSecret,
    isTimed: true,
    body: ({ id, type, at }) => json({ meta: { id, type, at } }),
    headers: () => ({ 'user-agent': 'Acme' }),
    sign: (body, secret) => ({ 'x-signature': hmac('sha1', secret, body, 'hex') }),
    accepts: (body, headers, secret) => headers['x-signature'] === hmac('sha1', secret, body, 'hex'),
  },
};

/** A request as the sender makes it. `given` may set the event's id, type, time (`at`) and body, and further headers. */
export async function requestFrom(sender, secret, given = {}) {
  const event = { id: randomUUID(), type: 'order.paid', at: Date.now(), ...given };
  const body = event.body ?? sender.body(event);
  const signed = await sender.sign(body, secret, event);
  return {
    body,
    headers: { 'content-type': 'application/json', ...sender.headers(event), ...signed, ...given.headers },
  };
}

export async function postTo({ url }, request) {
  const response = await fetch(url, { method: 'POST', ...request });
  const text = await response.text();
  return { status: response.status, text, ...(text && JSON.parse(text)) };
}
