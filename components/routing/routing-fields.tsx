'use client';

import { useTranslations } from 'next-intl';
import { useId, useRef, useState, type ReactNode } from 'react';
import { suggestRoutingAction } from '@/lib/entry/actions/endpoints';
import type { Filter } from '@/lib/endpoints/filter';
import { IfAllowed } from '../ui/access';
import { CheckboxesField, TextField } from '../ui/field';
import { useLiveAnswer } from '../ui/use-live-answer';
import { ConditionsField } from './conditions-field';
import { RulePreview } from './rule-preview';

const SOURCE_FIELDS = /^sourceIds$/;

/** Each type after the pattern for its family: order.* for order.paid, and orders/* for orders/create. */
function withFamilies(types: string[]): string[] {
  return types.flatMap((type) => [type.replace(/([./]).+/, '$1*'), type]);
}

/** Which events an endpoint takes and in what order, beside what that would do to recent ones. */
export function RoutingFields({
  eventTypes,
  conditions,
  orderingKey,
}: Filter & { orderingKey: string | null }): ReactNode {
  const t = useTranslations('routing');
  const anchor = useRef<HTMLDivElement>(null);
  const [pathList, keyList] = [useId(), useId()];
  const { suggestions } = useLiveAnswer(anchor, suggestRoutingAction, SOURCE_FIELDS);
  // A type stays on offer when its source is unticked, or its own tick would be lost with it.
  const [types, setTypes] = useState(eventTypes);
  const all = [...new Set([...types, ...withFamilies(suggestions?.types ?? [])])];
  if (all.length > types.length) setTypes(all);

  return (
    <div ref={anchor} className="grid grid-cols-1 gap-5 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <div className="grid grid-cols-1 content-start gap-5">
        {types.length > 0 && (
          <CheckboxesField
            name="eventTypes"
            label={t('types.title')}
            hint={t('types.hint')}
            options={types.toSorted().map((type) => ({ value: type, label: type }))}
            defaultValue={eventTypes}
          />
        )}
        <TextField
          name="moreTypes"
          label={t(types.length > 0 ? 'types.more' : 'types.title')}
          hint={t(types.length > 0 ? 'types.moreHint' : 'types.onlyHint')}
          placeholder="order.*, refund.created"
          optional
        />
        <ConditionsField saved={conditions} pathList={pathList} />
        <TextField
          name="orderingKey"
          label={t('ordering.label')}
          hint={t('ordering.hint')}
          list={keyList}
          placeholder="data.order_id"
          defaultValue={orderingKey ?? ''}
          optional
        />
        <datalist id={pathList}>
          {suggestions?.paths.map((path) => (
            <option key={path} value={path} />
          ))}
        </datalist>
        <datalist id={keyList}>
          {suggestions?.paths.map((path) => (
            <option key={path} value={path.replaceAll('[*]', '[0]')} />
          ))}
        </datalist>
      </div>
      <IfAllowed>
        <RulePreview />
      </IfAllowed>
    </div>
  );
}
