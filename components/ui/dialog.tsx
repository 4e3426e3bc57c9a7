'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Dialog as Primitive } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { Button, type ButtonLook } from './button';
import { SuccessContext } from './form';

const PLACES = {
  centre: 'inset-x-4 top-[12dvh] mx-auto max-h-[80dvh] max-w-md rounded-2xl border p-6',
  side: 'inset-y-0 right-0 w-72 max-w-full border-l p-4',
};

type DialogProps = ButtonLook & {
  /** What the button that opens it shows. */
  trigger: ReactNode;
  title: string;
  description?: string;
  place?: keyof typeof PLACES;
  children: ReactNode;
};

/** Closes when a form in it succeeds or a link in it is followed. */
export function Dialog({ trigger, title, description, place = 'centre', children, ...look }: DialogProps): ReactNode {
  const t = useTranslations('ui');
  const [isOpen, setOpen] = useState(false);
  return (
    <Primitive.Root open={isOpen} onOpenChange={setOpen}>
      <Primitive.Trigger asChild>
        <Button {...look}>{trigger}</Button>
      </Primitive.Trigger>
      <Primitive.Portal>
        {/* Radix's own overlay adds a style element, which the content security policy refuses. */}
        <div className="fixed inset-0 z-40 bg-black/50" />
        <Primitive.Content
          {...(!description && { 'aria-describedby': undefined })}
          onClick={({ target }) => (target as Element).closest('a') && setOpen(false)}
          className={clsx(
            'fixed z-40 flex flex-col gap-5 overflow-y-auto bg-surface shadow-2xl outline-none',
            PLACES[place],
          )}
        >
          <div className="grid gap-1.5">
            <Primitive.Title className="pr-8 text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
            {description && <Primitive.Description className="text-muted">{description}</Primitive.Description>}
          </div>
          <SuccessContext value={() => setOpen(false)}>{children}</SuccessContext>
          <div className="absolute top-3 right-3">
            <Primitive.Close asChild>
              <Button variant="ghost" size="icon" aria-label={t('close')}>
                <X />
              </Button>
            </Primitive.Close>
          </div>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** Cancel comes first, so that it has the focus when a dialog only asks for confirmation. */
export function DialogButtons({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations('ui');
  return (
    <div className="flex flex-wrap justify-end gap-2">
      <Primitive.Close asChild>
        <Button>{t('cancel')}</Button>
      </Primitive.Close>
      {children}
    </div>
  );
}
