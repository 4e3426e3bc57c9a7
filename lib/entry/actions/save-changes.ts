import { getFormatter, getTranslations } from 'next-intl/server';
import { z } from 'zod';
import { changesTo, conflictsOf, valuesOf, type FormValues } from '../dashboard/form-changes';
import { db, type Database } from '../../platform/db/database';
import { parseInput } from '../../platform/input';
import { lockWorkspace } from '../../tenancy/memberships';
import type { GuardedTenant, Tenant } from '../../tenancy/tenant';
import type { ActionResult, Submission } from './action';

/** Throws if there is a conflict. It belongs in the change's transaction, after the lock on what is changed. */
type Check = (tx: Database) => Promise<void>;

type Edit<Wanted, Guard, Result> = {
  /** The form's fields as they were submitted. */
  wanted: Wanted;
  /** The same values as they are stored now. */
  read: (database: Database) => Promise<FormValues>;
  save: (guard: Guard, changes: Partial<Wanted>) => Promise<Result>;
  /** What to say of a success, if not "Saved". */
  message?: (result: Result) => string | Promise<string>;
};

/** The values that the form began with. If it sends none, every field counts as changed. */
function originalOf({ text }: Submission): FormValues {
  let original: unknown;
  try {
    original = JSON.parse(text('original') || '{}');
  } catch {
    original = null;
  }
  return parseInput(z.object({ original: z.record(z.string(), z.unknown()) }), { original }).original;
}

async function describeConflict(names: string[]): Promise<string> {
  const [t, format] = await Promise.all([getTranslations('fields'), getFormatter()]);
  const labels = names.map((name) => t(`label.${name}` as 'label.name'));
  return t('conflict', { fields: format.list(labels) });
}

/** Saves the fields that the user changed, or nothing if someone else has changed one of them meanwhile. */
export async function saveCheckedChanges<Wanted extends FormValues, Result>(
  submission: Submission,
  { wanted, read, save, message }: Edit<Wanted, Check, Result>,
): Promise<ActionResult> {
  const original = originalOf(submission);
  const changes = changesTo(original, wanted);
  const names = Object.keys(changes);
  if (names.length === 0) return { message: submission.t('unchanged') };

  let conflicts: FormValues | undefined;
  async function check(tx: Database): Promise<void> {
    const found = conflictsOf(original, changes, await read(tx));
    if (Object.keys(found).length === 0) return;
    conflicts = found;
    throw new Error('Another change came first.');
  }

  try {
    const result = await save(check, changes);
    const saved = valuesOf(await read(db()), names);
    return { message: (await message?.(result)) ?? submission.t('saved'), saved };
  } catch (error) {
    if (!conflicts) throw error;
    return { error: await describeConflict(Object.keys(conflicts)), conflicts };
  }
}

/** The same for a workspace's settings. `save` gets a tenant whose audited changes make the check. */
export function saveChanges<Wanted extends FormValues, Result>(
  tenant: Tenant,
  submission: Submission,
  edit: Edit<Wanted, GuardedTenant, Result>,
): Promise<ActionResult> {
  return saveCheckedChanges(submission, {
    ...edit,
    save(check, changes) {
      async function beforeChange(tx: Database): Promise<void> {
        await lockWorkspace(tenant, tx);
        await check(tx);
      }
      return edit.save({ ...tenant, beforeChange }, changes);
    },
  });
}
