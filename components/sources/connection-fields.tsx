import { useTranslations } from 'next-intl';
import { use, type ReactNode } from 'react';
import { giveIssuedSecretAction, revealSourceSecretAction } from '@/lib/entry/actions/sources';
import { choiceOf } from '@/lib/entry/dashboard/provider-choices';
import { sourceSecretVersion } from '@/lib/entry/dashboard/workspace';
import type { Source } from '@/lib/sources/source';
import { CopyField, SecretField } from '../ui/copy';
import { Form, Submit } from '../ui/form';
import { useProviderWords } from './provider-words';
import { SecretInput } from './secret-input';

function Hinted({ hint, children }: { hint: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid min-w-0 gap-1.5">
      {children}
      <p className="text-code text-muted">{hint}</p>
    </div>
  );
}

/** The relay URL and the secret, each with its place in the provider's settings. Asks for a secret that is still to come. */
export function ConnectionFields({ source }: { source: Source }): ReactNode {
  const t = useTranslations();
  const { id, url, awaitsSecret } = source;
  const choice = choiceOf(source);
  const words = useProviderWords(choice);
  const secret = use(sourceSecretVersion(id));
  return (
    <>
      <Hinted hint={t(`providers.${choice}.url`)}>
        <CopyField label={t('sources.relayUrl')} value={url} />
      </Hinted>
      {awaitsSecret ? (
        <Form action={giveIssuedSecretAction} values={{ id }} stored={{ secret }} className="grid gap-3">
          <SecretInput choice={choice} label={t('sources.issuedSecret.label', words)} />
          <Submit className="justify-self-start">{t('sources.issuedSecret.save')}</Submit>
        </Form>
      ) : (
        <Hinted hint={t(`providers.${choice}.secret`)}>
          <SecretField
            version={secret.version}
            label={t('fields.label.secret')}
            id={id}
            reveal={revealSourceSecretAction}
          />
        </Hinted>
      )}
    </>
  );
}
