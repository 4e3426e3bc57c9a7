import { use, useState, type ReactNode } from 'react';
import { useTranslations } from 'next-intl';
import type { Action } from '@/lib/entry/actions/action';
import { IfAllowed } from '../ui/access';
import { Dialog, DialogButtons } from '../ui/dialog';
import { Form, Submit, SuccessContext } from '../ui/form';

type SelectionDialogProps = {
  kind: 'deleteEvents' | 'sendRejections' | 'dismissRejections';
  action: Action;
  /** How many rows `values` stand for. */
  count: number;
  values: Record<string, string | undefined>;
  onDone: () => void;
};

const variantOf = (kind: SelectionDialogProps['kind']): 'primary' | 'danger' =>
  kind === 'sendRejections' ? 'primary' : 'danger';

function Confirmation({ kind, action, onDone, ...scope }: SelectionDialogProps): ReactNode {
  const t = useTranslations(`ui.selection.${kind}`);
  const close = use(SuccessContext);
  // As they were when the dialog opened, so that a refresh cannot change what is confirmed.
  const [{ count, values }] = useState(scope);
  return (
    <SuccessContext value={() => (close?.(), onDone())}>
      <Form action={action} values={values} className="grid grid-cols-1 gap-5">
        <p className="rounded-lg border bg-canvas px-3 py-2.5 font-medium">{t('count', { count })}</p>
        <DialogButtons>
          <Submit variant={variantOf(kind)} disabled={count === 0}>
            {t('confirm')}
          </Submit>
        </DialogButtons>
      </Form>
    </SuccessContext>
  );
}

/** Confirms a bulk action that is done at once, rather than as a replay. */
export function SelectionDialog(props: SelectionDialogProps): ReactNode {
  const t = useTranslations(`ui.selection.${props.kind}`);
  return (
    <IfAllowed>
      <Dialog trigger={t('button')} title={t('confirm')} description={t('text')} size="sm">
        <Confirmation {...props} />
      </Dialog>
    </IfAllowed>
  );
}
