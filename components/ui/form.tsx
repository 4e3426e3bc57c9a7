'use client';

import { LoaderCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { createContext, Fragment, use, useEffect, useRef, useState, useTransition, type ReactNode } from 'react';
import type { Action, ActionResult } from '@/lib/entry/actions/action';
import type { FormValues } from '@/lib/entry/dashboard/form-changes';
import { IfAllowed, useIsAllowed, type Needs } from './access';
import { Button, type ButtonLook } from './button';
import { Notice } from './notice';
import { toast } from './toast';
import { useAction } from './use-action';
import { typedIn, useDraft } from './use-draft';

type Failure = Pick<ActionResult, 'error' | 'field' | 'conflicts'>;
type FormState = Failure & { isPending: boolean; isReadOnly?: boolean };
type FormProps = Needs & {
  action: Action;
  /** Sent as hidden fields. */
  values?: Record<string, string | undefined>;
  /** For a settings form, whose action calls `saveChanges`: the values that its fields show, as they are stored. */
  stored?: FormValues;
  className?: string;
  children: ReactNode;
};

export const FormContext = createContext<FormState>({ isPending: false });
/** What to do when a form inside has succeeded, such as closing the dialog around it. */
export const SuccessContext = createContext<(() => void) | undefined>(undefined);

/** The visible control that an error is about. One about `eventTypes.2` goes to `eventTypes`. */
function controlFor(form: HTMLFormElement, field = ''): HTMLInputElement | null {
  const named = (name: string): HTMLInputElement | null =>
    form.querySelector(`[name="${CSS.escape(name)}"]:not([type=hidden])`);
  return named(field) ?? named(field.replace(/\.\d+$/, ''));
}

/**
 * Calls a server action and keeps what was typed. A form that is no more than a button tells its errors as toasts.
 * Whoever lacks the role sees its fields disabled, and no button.
 */
export function Form({ action, values = {}, stored, needs, className, children }: FormProps): ReactNode {
  const t = useTranslations('ui.conflict');
  const call = useAction(action);
  const router = useRouter();
  const onSuccess = use(SuccessContext);
  const isReadOnly = !useIsAllowed(needs);
  const element = useRef<HTMLFormElement>(null);
  const draft = useDraft(element, stored, children);
  const [failure, setFailure] = useState<Failure & { key?: number }>({});
  const [isPending, startTransition] = useTransition();
  // An error goes with the fields that it was about.
  const { error, field, conflicts } = failure.key === draft.key ? failure : ({} as Failure);

  useEffect(() => {
    if (failure.error) element.current!.querySelector('[role=alert]')?.scrollIntoView({ block: 'nearest' });
  }, [failure]);

  async function submit(data: FormData, original = draft.original): Promise<void> {
    const form = element.current!;
    const sent = typedIn(form);
    if (original) data.set('original', JSON.stringify(original));
    const { error, field, conflicts, isOutdated, saved, message, goTo } = await call([...data]);
    if (error && form.querySelector('label')) {
      const control = controlFor(form, field);
      control?.focus();
      return setFailure({ error, field: control?.name, conflicts, key: draft.key });
    }
    if (error) {
      if (isOutdated) router.refresh();
      return toast({ text: error, isError: true });
    }
    setFailure({});
    if (message) toast({ text: message });
    onSuccess?.();
    startTransition(() => {
      draft.markSaved(saved, sent);
      if (!goTo) return;
      router.push(goTo);
      // A navigation keeps the layout with its badges, and the pages that Back returns to.
      if (message) router.refresh();
    });
  }

  function send(original?: FormValues): void {
    const data = new FormData(element.current!);
    if (!isPending) startTransition(() => submit(data, original));
  }

  function discardChanges(): void {
    draft.discard();
    router.refresh();
  }

  const fields = <Fragment key={draft.key}>{draft.fields}</Fragment>;
  const discard = (
    <Button size="sm" onClick={discardChanges}>
      {t('discard')}
    </Button>
  );
  return (
    <form
      ref={element}
      noValidate
      className={className}
      // React holds a submission made before the page is interactive and gives it to `action`, which clears the form.
      action={submit}
      onSubmit={(event) => {
        event.preventDefault();
        send();
      }}
    >
      {Object.entries(values).map(
        ([name, value]) => value && <input key={name} type="hidden" name={name} value={value} />,
      )}
      <FormContext value={{ error, field, conflicts, isPending, isReadOnly }}>
        {isReadOnly ? (
          <fieldset disabled className="contents">
            {fields}
          </fieldset>
        ) : (
          fields
        )}
      </FormContext>
      {error && conflicts && (
        <div role="alert" className="col-span-full w-full scroll-my-24">
          <Notice
            tone="warning"
            title={error}
            actions={
              <>
                <Button size="sm" onClick={() => send({ ...draft.original, ...conflicts })}>
                  {t('overwrite')}
                </Button>
                {discard}
              </>
            }
          >
            {t('text')}
          </Notice>
        </div>
      )}
      {draft.isBehind && !conflicts && !isPending && (
        <div role="status" className="col-span-full w-full">
          <Notice title={t('behind')} actions={discard}>
            {t('behindText')}
          </Notice>
        </div>
      )}
      {error && !field && !conflicts && (
        <p
          role="alert"
          className="col-span-full w-full scroll-my-24 rounded-lg bg-danger-soft px-3 py-2 wrap-anywhere text-danger"
        >
          {error}
        </p>
      )}
    </form>
  );
}

export function Submit({
  icon,
  children,
  ...look
}: ButtonLook & { icon?: ReactNode; disabled?: boolean; children: ReactNode }): ReactNode {
  const { isPending, isReadOnly } = use(FormContext);
  if (isReadOnly) return null;
  // Not `disabled`, which would drop the keyboard's focus.
  return (
    <Button variant="primary" {...look} type="submit" aria-disabled={isPending}>
      {isPending ? <LoaderCircle className="motion-safe:animate-spin" /> : icon}
      {children}
    </Button>
  );
}

export function ActionButton({
  action,
  values,
  needs,
  ...button
}: Omit<FormProps, 'className' | 'stored'> & ButtonLook & { icon?: ReactNode }): ReactNode {
  return (
    <IfAllowed needs={needs}>
      <Form action={action} values={values} needs={needs} className="inline-flex">
        <Submit variant="secondary" {...button} />
      </Form>
    </IfAllowed>
  );
}
