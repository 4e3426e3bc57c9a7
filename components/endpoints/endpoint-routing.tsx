import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { routeEndpointAction } from '@/lib/entry/actions/endpoints';
import type { Endpoint } from '@/lib/endpoints/endpoint';
import { RoutingFields } from '../routing/routing-fields';
import { ClientMessages } from '../shell/client-messages';
import { Card } from '../ui/card';
import { Form, Submit } from '../ui/form';
import { SourcesField } from './sources-field';

export function EndpointRouting({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useTranslations();
  const { id, sourceIds, eventTypes, conditions, orderingKey } = endpoint;
  const rule = { eventTypes, conditions, orderingKey };
  return (
    <Card title={t('routing.title')} description={t('routing.text')}>
      <Form
        action={routeEndpointAction}
        values={{ id }}
        stored={{ sourceIds, ...rule }}
        className="grid grid-cols-1 gap-5"
      >
        <SourcesField chosen={sourceIds} />
        <ClientMessages of="routing">
          <RoutingFields {...rule} />
        </ClientMessages>
        <Submit className="justify-self-start">{t('fields.save')}</Submit>
      </Form>
    </Card>
  );
}
