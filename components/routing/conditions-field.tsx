import { Plus, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRef, useState, type ReactNode } from 'react';
import type { Condition } from '@/lib/endpoints/filter';
import { MOST_CONDITIONS, OPERATORS, takesValue } from '@/lib/endpoints/operators';
import { IfAllowed } from '../ui/access';
import { Button } from '../ui/button';
import { SelectField, TextField } from '../ui/field';

type RowProps = { saved?: Condition; index: number; pathList: string; onRemove: () => void };

function ConditionRow({ saved, index, pathList, onRemove }: RowProps): ReactNode {
  const t = useTranslations('routing');
  const [operator, setOperator] = useState<string>(saved?.operator ?? 'equals');
  const name = `conditions.${index}`;
  return (
    <div
      role="group"
      aria-label={t('conditions.one', { number: index + 1 })}
      className="relative grid gap-2 rounded-lg border p-3 pr-11 sm:grid-cols-3"
    >
      <input type="hidden" name="conditions" value={typeof saved?.value} />
      <TextField
        name={`${name}.path`}
        label={t('conditions.path')}
        list={pathList}
        placeholder="data.currency"
        defaultValue={saved?.path}
        autoFocus={!saved}
      />
      <SelectField
        name={`${name}.operator`}
        label={t('conditions.operator')}
        options={OPERATORS.map((value) => ({ value, label: t(`operator.${value}`) }))}
        defaultValue={operator}
        onChange={({ target }) => setOperator(target.value)}
      />
      {takesValue(operator) && (
        <TextField name={`${name}.value`} label={t('conditions.value')} defaultValue={saved?.value?.toString()} />
      )}
      <IfAllowed>
        <span className="absolute top-1.5 right-1.5">
          <Button variant="ghost" size="icon" aria-label={t('conditions.remove')} onClick={onRemove}>
            <X />
          </Button>
        </span>
      </IfAllowed>
    </div>
  );
}

export function ConditionsField({ saved, pathList }: { saved: Condition[]; pathList: string }): ReactNode {
  const t = useTranslations('routing.conditions');
  const [keys, setKeys] = useState([...saved.keys()]);
  const nextKey = useRef(saved.length);
  const addButton = useRef<HTMLButtonElement>(null);

  function remove(key: number): void {
    setKeys(keys.filter((other) => other !== key));
    addButton.current?.focus();
  }

  return (
    <fieldset className="grid min-w-0 gap-2">
      <legend className="mb-1 font-medium">{t('title')}</legend>
      <p className="text-code text-muted">{t('hint')}</p>
      {keys.map((key, index) => (
        <ConditionRow key={key} saved={saved[key]} index={index} pathList={pathList} onRemove={() => remove(key)} />
      ))}
      <IfAllowed>
        <Button
          ref={addButton}
          size="sm"
          className="justify-self-start"
          disabled={keys.length >= MOST_CONDITIONS}
          onClick={() => setKeys([...keys, nextKey.current++])}
        >
          <Plus />
          {t('add')}
        </Button>
      </IfAllowed>
    </fieldset>
  );
}
