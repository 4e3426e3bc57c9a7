import { hash } from 'node:crypto';
import { pool, sqlState, transaction } from './database';

const UNDEFINED_FUNCTION = '42883';

// One plan for good, which finds each row by its key: made while the tables are empty, it must do when they are large.
const PLANNER = ['jit', 'enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin', 'enable_material']
  .map((feature) => `SET ${feature} = off`)
  .concat('SET plan_cache_mode = force_generic_plan')
  .join(' ');

/**
 * A statement that runs for every event, and whose result is one JSON value.
 *
 * It becomes a PL/pgSQL function, which keeps its plan as a prepared statement would, but also behind a pooler. The
 * function is named for its text, so instances of different versions can share a database. It is called on Prisma's
 * pool but not through its client, which would turn every body into base64 and JSON and back.
 */
export function hotStatement<Result>(
  label: string,
  parameterTypes: string[],
  sql: string,
): (...values: unknown[]) => Promise<Result> {
  const definition = `(${parameterTypes.join(', ')}) RETURNS json LANGUAGE plpgsql ${PLANNER}
    AS $$ DECLARE answer json; BEGIN ${sql} INTO answer; RETURN answer; END $$`;
  const name = `${label}_${hash('sha256', definition).slice(0, 12)}`;
  const call = `SELECT ${name}(${parameterTypes.map((type, index) => `$${index + 1}::${type}`).join(', ')}) AS answer`;

  const run = async (values: unknown[]): Promise<Result> =>
    (await pool().query<{ answer: Result }>(call, values)).rows[0]!.answer;

  return (...values) =>
    run(values).catch(async (error: unknown) => {
      if (sqlState(error) !== UNDEFINED_FUNCTION) throw error;
      await transaction(async (tx) => {
        await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${name}))`;
        await tx.$executeRawUnsafe(`CREATE OR REPLACE FUNCTION ${name} ${definition}`);
      });
      return run(values);
    });
}

/** SQL for a time that is given in milliseconds, which is cheaper to write and to read than a date's text. */
export function fromMs(expression: string): string {
  return `(timestamp 'epoch' + ${expression} * interval '1 millisecond')`;
}
