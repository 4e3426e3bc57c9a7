import { getTranslations } from 'next-intl/server';
import type { RequestError } from '../platform/errors';

/** An error in the viewer's language, with the field called what its label calls it. */
export async function translateError({ code, values }: RequestError): Promise<string> {
  const [errors, fields] = await Promise.all([getTranslations('errors'), getTranslations('fields')]);
  // Without a list's indexes, which would pick a letter out of the list's label.
  const path = String(values.field).replace(/\.\d+/g, '');
  // The whole path, as in hmac.header, or else its innermost part that has a label, as in conditions.0.value.
  const names = [path, ...path.split('.').reverse()];
  const name = names.find((name) => fields.has(`label.${name}` as 'label.name')) ?? names.at(-1);
  // A choice among boxes has a sentence of its own, since "required" does not say how many to tick.
  const missing = `missing.${name}` as 'missing.kinds';
  if (code === 'missing_field' && fields.has(missing)) return fields(missing);
  const label = `label.${name}` as 'label.name';
  const expected = `expected.${name}` as 'expected.other';
  return errors(code, {
    ...values,
    ...(fields.has(label) && { field: fields(label) }),
    expected: fields(fields.has(expected) ? expected : 'expected.other'),
  });
}
