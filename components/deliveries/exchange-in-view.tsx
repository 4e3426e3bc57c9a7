'use client';

import { startTransition, useEffect, useRef, useState, type ReactNode } from 'react';
import type { ActionResult } from '@/lib/entry/actions/action';
import { useAction } from '../ui/use-action';
import { showExchangeAction } from './show-exchange';

type ExchangeProps = { deliveryId: string; number: number; children: ReactNode };

/** Shows its children until they come into view, and then fetches the request too. A page can have a thousand attempts. */
export function ExchangeInView({ deliveryId, number, children }: ExchangeProps): ReactNode {
  const show = useAction(showExchangeAction);
  const box = useRef<HTMLDivElement>(null);
  const [{ summary, error }, setResult] = useState<ActionResult>({});

  useEffect(() => {
    // After an error it keeps watching, so that opening the attempt again tries again.
    const observer = new IntersectionObserver(async (entries) => {
      if (!entries.at(-1)!.isIntersecting) return;
      const result = await show({ id: deliveryId, number: String(number) });
      if (!result.error) observer.disconnect();
      // As a transition, or a part that is still on its way would bring the loading screen back.
      startTransition(() => setResult(result));
    });
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, [deliveryId, number, show]);

  return (
    <div ref={box} className="grid grid-cols-1 gap-2">
      {summary ?? children}
      {error && (
        <p role="alert" className="text-code text-danger">
          {error}
        </p>
      )}
    </div>
  );
}
