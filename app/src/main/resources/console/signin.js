import {hasToken, signIn} from './api.js';
import {card, form, h, note, problem} from './dom.js';

export function signInPage({hint}, then) {
  const submit = ({token}) => {
    signIn(token.trim());
    then();
  };
  return card('Sign in',
    hasToken() && problem({message: 'The node refused that token. Check that you copied all of it, and that it is this dataset’s.'}),
    form(submit,
      h('input', {name: 'token', type: 'password', required: true, autofocus: true, 'aria-label': 'Token', placeholder: 'Token'}),
      h('button', {}, 'Sign in')),
    note(`The console needs a token. ${hint}`));
}
