import { getTranslations } from 'next-intl/server';
import type { Refusal } from '../platform/errors';

/** A refusal in the viewer's language, with the field called what its label calls it. */
export async function translateRefusal({ code, values }: Refusal): Promise<string> {
  const [errors, fields] = await Promise.all([getTranslations('errors'), getTranslations('fields')]);
  const path = String(values.field);
  const name = fields.has(`label.${path}` as 'label.name') ? path : path.split('.')[0];
  const label = `label.${name}` as 'label.name';
  const expected = `expected.${name}` as 'expected.other';
  return errors(code, {
    ...values,
    ...(fields.has(label) && { field: fields(label) }),
    expected: fields(fields.has(expected) ? expected : 'expected.other'),
  });
}
