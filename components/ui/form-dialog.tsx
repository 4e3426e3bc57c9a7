import type { ReactNode } from 'react';
import type { Action } from '@/lib/entry/actions/action';
import type { FormValues } from '@/lib/entry/dashboard/form-changes';
import { IfAllowed, type Needs } from './access';
import { Dialog, DialogButtons } from './dialog';
import { Form, Submit } from './form';

type FormDialogProps = Needs & {
  /** The words on the button that opens it, and on the one that confirms unless `confirm` is given. */
  label: string;
  confirm?: string;
  description: string;
  action: Action;
  id?: string;
  stored?: FormValues;
  isDestructive?: boolean;
  children?: ReactNode;
};

/** Asks before acting, with fields if it has children. */
export function FormDialog({
  label,
  confirm = label,
  description,
  action,
  id,
  stored,
  isDestructive,
  needs,
  children,
}: FormDialogProps): ReactNode {
  return (
    <IfAllowed needs={needs}>
      <Dialog
        trigger={label}
        title={label}
        description={description}
        size="sm"
        variant={isDestructive ? 'danger' : 'secondary'}
      >
        <Form action={action} values={{ id }} stored={stored} needs={needs} className="grid gap-5">
          {children}
          <DialogButtons>
            <Submit variant={isDestructive ? 'danger' : 'primary'}>{confirm}</Submit>
          </DialogButtons>
        </Form>
      </Dialog>
    </IfAllowed>
  );
}
