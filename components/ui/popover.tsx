'use client';

import { Popover as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button } from './button';

/** A small panel above an icon button. `label` names both. */
export function Popover({ label, icon, children }: { label: string; icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Primitive.Root>
      <Primitive.Trigger asChild>
        <Button variant="ghost" size="icon" aria-label={label} title={label}>
          {icon}
        </Button>
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          aria-label={label}
          side="top"
          sideOffset={8}
          collisionPadding={8}
          className="z-50 rounded-xl border bg-surface p-2 shadow-lg outline-none"
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
