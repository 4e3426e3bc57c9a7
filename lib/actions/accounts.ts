'use server';

import { AuthError, CredentialsSignin } from 'next-auth';
import { credentialsInput } from '../auth/check-credentials';
import { createAccount } from '../auth/create-account';
import { signIn, signOutAndEndSession } from '../auth/next-auth';
import { HOME_PATH, returnPath } from '../auth/return-path';
import { Refusal } from '../platform/errors';
import { parseInput } from '../platform/input';
import { publicAction } from './action';

async function signInWith(credentials: { email: string; password: string }): Promise<void> {
  try {
    await signIn('credentials', { ...parseInput(credentialsInput, credentials), redirect: false });
  } catch (error) {
    if (error instanceof CredentialsSignin) throw new Refusal(401, 'wrong_credentials');
    throw (error instanceof AuthError && error.cause?.err) || error;
  }
}

export const signUpAction = publicAction(async ({ text }) => {
  const credentials = { email: text('email'), password: text('password') };
  await createAccount(credentials);
  await signInWith(credentials);
  return { goTo: HOME_PATH };
});

export const signInAction = publicAction(async ({ text }) => {
  await signInWith({ email: text('email'), password: text('password') });
  return { goTo: returnPath(text('next')) };
});

export const signOutAction = publicAction(async () => {
  await signOutAndEndSession();
  return { goTo: '/sign-in' };
});
