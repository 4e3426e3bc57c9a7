import type { Command } from 'commander';
import { RepeatableOption } from '../repeated-options';

export const JSON_OPTION = ['--json', 'print JSON'] as const;
const SOURCE = ['--source <id>', 'only events of this source'] as const;
const TYPE = ['--type <type>', 'only events of this type'] as const;
const SINCE = ['--since <duration>', 'only events received within this time, such as 12h'] as const;
const CATCH_UP = ['--since <duration>', 'begin this long ago, such as 10m, rather than now'] as const;

/** The commands that talk to a running Relevo through its API. */
export function addClientCommands(program: Command): void {
  program
    .command('login')
    .description('save an API key, read from standard input, for the commands that talk to a server')
    .option('--url <address>', "Relevo's address; by default RELEVO_URL, or this machine")
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./login')).login(options));

  program
    .command('listen')
    .description("forward a source's events to a local address, with no tunnel")
    .addOption(
      new RepeatableOption('--source <id>', 'the source to listen to; repeat it for more').makeOptionMandatory(),
    )
    .requiredOption('--forward-to <url>', 'where to post them, such as http://localhost:4000/hook')
    .option('--forward-path', 'append the sub-path and query that came after the relay URL')
    .option('--sign-as <endpoint-id>', "add Standard Webhooks signatures made with this endpoint's secret")
    .option(...CATCH_UP)
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./listen')).listen(options));

  const events = program.command('events').description('read events');
  events
    .command('list')
    .description('list events, newest first')
    .option(...SOURCE)
    .option('--status <status>', 'held, unrouted, skipped, pending, delivered, failed or cancelled')
    .option(...TYPE)
    .option('--search <text>', "our id, the provider's id, or text in the body")
    .option(...SINCE)
    .option('--limit <count>', 'how many at most', '20')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./events')).listEvents(options));
  events
    .command('show')
    .description('show an event with its deliveries, headers and body')
    .argument('<event-id>')
    .option('--raw', 'print only the body; its exact bytes, unless to a terminal')
    .option(...JSON_OPTION)
    .action(async (id, options) => (await import('./events')).showEvent(id, options));
  events
    .command('tail')
    .description('print events as they arrive')
    .addOption(new RepeatableOption('--source <id>', 'only events of this source; repeat it for more'))
    .option(...CATCH_UP)
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./events')).tailEvents(options));

  program
    .command('retry')
    .description('retry one delivery, or all that match a filter, and wait for the result')
    .argument('[delivery-id]')
    .option('--all', 'every retrying or failed delivery')
    .option('--endpoint <id>', 'only deliveries to this endpoint')
    .option('--status <status>', 'retrying, failed, cancelled or succeeded')
    .option(...SOURCE)
    .option(...TYPE)
    .option(...SINCE)
    .option('--dry-run', 'only count them')
    .option(...JSON_OPTION)
    .action(async (id, options) => (await import('./retry')).retry(id, options));
}
