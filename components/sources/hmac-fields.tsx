import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ALGORITHMS, DEFAULT_HMAC, ENCODINGS } from '@/lib/providers/hmac-settings';
import type { Source } from '@/lib/sources/source';
import { SelectField, TextField } from '../ui/field';
import { PlaceFields } from './place-fields';

/** Without a source, for a new one. */
export function HmacFields({ source }: { source?: Source }): ReactNode {
  const t = useTranslations();
  const hmac = source?.hmac ?? DEFAULT_HMAC;
  return (
    <div className="grid gap-5">
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          name="hmac.header"
          label={t('fields.label.hmac.header')}
          hint={t('sources.hmac.headerHint')}
          defaultValue={source && hmac.header}
          placeholder="X-Signature"
          className="font-mono"
        />
        <TextField
          name="hmac.prefix"
          label={t('fields.label.hmac.prefix')}
          hint={t('sources.hmac.prefixHint')}
          defaultValue={hmac.prefix}
          optional
          className="font-mono"
        />
        <SelectField
          name="hmac.algorithm"
          label={t('fields.label.hmac.algorithm')}
          defaultValue={hmac.algorithm}
          options={ALGORITHMS.map((value) => ({ value, label: value.replace('sha', 'SHA-') }))}
        />
        <SelectField
          name="hmac.encoding"
          label={t('fields.label.hmac.encoding')}
          defaultValue={hmac.encoding}
          options={ENCODINGS.map((value) => ({ value, label: value }))}
        />
      </div>
      <PlaceFields
        fields={[
          ['hmac.idHeader', hmac.idHeader],
          ['hmac.typeHeader', hmac.typeHeader],
          ['hmac.timeHeader', hmac.timeHeader],
        ]}
        hint={t('sources.hmac.headersHint')}
      />
      <PlaceFields
        fields={[
          ['idPath', source?.idPath],
          ['typePath', source?.typePath],
          ['timePath', source?.timePath],
        ]}
        hint={t('sources.hmac.pathsHint')}
      />
    </div>
  );
}
