import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ROLES, type Role } from '@/lib/tenancy/roles';
import { SelectField } from '../ui/field';

export function RoleField({ role }: { role: Role }): ReactNode {
  const t = useTranslations();
  const options = ROLES.map((value) => ({ value, label: t(`teams.role.${value}.name`) }));
  return <SelectField name="role" label={t('fields.label.role')} defaultValue={role} options={options} />;
}

export function RoleLegend(): ReactNode {
  const t = useTranslations('teams.role');
  return (
    <ul className="grid gap-1 text-code text-muted">
      {ROLES.map((role) => (
        <li key={role}>{t(`${role}.text`)}</li>
      ))}
    </ul>
  );
}
