import { hash } from 'node:crypto';
import { withBinaryValues } from './binary-values';
import { isLockTimeout, pool, sqlState, transaction, type Database } from './database';

const UNDEFINED_FUNCTION = '42883';

// One plan for good, which finds each row by its key: made while the tables are empty, it must do when they are large.
const PLANNER = ['jit', 'enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin', 'enable_material']
  .map((feature) => `SET ${feature} = off`)
  .concat('SET plan_cache_mode = force_generic_plan')
  .join(' ');

type Call<Result> = (...values: unknown[]) => Promise<Result>;

/**
 * Statements that run for every event. One of them selects the result, a JSON value, `INTO answer`.
 *
 * They become a PL/pgSQL function, which keeps its plan as a prepared statement would, but also behind a pooler. The
 * function is named for its text, so instances of different versions can share a database. It is called on Prisma's
 * pool but not through its client, which would turn every body into base64 and JSON and back. `within` does
 * go through the client, for the rare call that is part of a transaction.
 */
export function hotStatement<Result>(
  label: string,
  parameterTypes: string[],
  sql: string,
): Call<Result> & { within: (tx: Database) => Call<Result> } {
  const definition = `(${parameterTypes.join(', ')}) RETURNS json LANGUAGE plpgsql ${PLANNER}
    AS $$ DECLARE answer json; BEGIN ${sql}; RETURN answer; END $$`;
  const name = `${label}_${hash('sha256', definition).slice(0, 12)}`;
  const call = `SELECT ${name}(${parameterTypes.map((_, index) => `$${index + 1}`).join(', ')}) AS answer`;

  async function run(values: unknown[]): Promise<Result> {
    const client = await pool().connect();
    try {
      const { rows } = await client.query<{ answer: Result }>(call, values);
      client.release();
      return rows[0]!.answer;
    } catch (error) {
      // The pool's own `query` closes the connection after any error, and its plans go with it.
      client.release(!isLockTimeout(error));
      throw error;
    }
  }

  async function define(tx: Database): Promise<void> {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${name}))`;
    await tx.$executeRawUnsafe(`CREATE OR REPLACE FUNCTION ${name} ${definition}`);
  }

  const within =
    (tx: Database): Call<Result> =>
    async (...values) => {
      // Asked first, because a failed call would end the transaction.
      if (await tx.$executeRaw`SELECT WHERE to_regproc(${name}) IS NULL`) await define(tx);
      const [{ answer }] = await withBinaryValues((standIn) =>
        tx.$queryRawUnsafe<[{ answer: Result }]>(call, ...values.map(standIn)),
      );
      return answer;
    };

  const alone: Call<Result> = (...values) =>
    run(values).catch(async (error: unknown) => {
      if (sqlState(error) !== UNDEFINED_FUNCTION) throw error;
      await transaction(define);
      return run(values);
    });
  return Object.assign(alone, { within });
}

/** SQL for a time that is given in milliseconds, which is cheaper to write and to read than a date's text. */
export function fromMs(expression: string): string {
  return `(timestamp 'epoch' + ${expression} * interval '1 millisecond')`;
}
