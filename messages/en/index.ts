import accounts from './accounts.json';
import alerts from './alerts.json';
import api from './api.json';
import audit from './audit.json';
import body from './body.json';
import deliveries from './deliveries.json';
import done from './done.json';
import endpoints from './endpoints.json';
import errors from './errors.json';
import events from './events.json';
import fields from './fields.json';
import home from './home.json';
import logs from './logs.json';
import map from './map.json';
import overview from './overview.json';
import providers from './providers.json';
import rejections from './rejections.json';
import routing from './routing.json';
import replays from './replays.json';
import shell from './shell.json';
import sources from './sources.json';
import teams from './teams.json';
import ui from './ui.json';

export default {
  accounts,
  alerts,
  api,
  audit,
  body,
  deliveries,
  done,
  endpoints,
  errors,
  events,
  fields,
  home,
  logs,
  map,
  overview,
  providers,
  rejections,
  routing,
  replays,
  shell,
  sources,
  teams,
  ui,
};
