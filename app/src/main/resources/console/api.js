import {queryOf} from './dom.js';

const TOKEN = 'loadline.token';

export class Unauthorized extends Error {}

/** The token lasts as long as the tab. A character that no header can carry would fail every call. */
export const signIn = token => sessionStorage.setItem(TOKEN, token.replace(/[^!-~]/g, '?'));

// A double would round long integers and decimals, so numbers are kept as they were written.
const numbersAsWritten = (key, value, context) =>
  typeof value === 'number' ? context?.source ?? String(value) : value;

async function call(path, parameters, request, reviver) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = token ? {Authorization: `Bearer ${token}`} : {};
  const query = queryOf(parameters);
  let response, answer;
  try {
    response = await fetch(path + (query && '?' + query), {...request, headers});
    answer = JSON.parse(await response.text(), reviver);
  } catch {
    throw new Error(response ? 'The answer broke off, so it is not shown.' : 'The node does not answer.');
  }
  if (response.status === 401) throw new Unauthorized(answer.detail);
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

export const get = (path, parameters = {}) => call(path, parameters, {});

export const tableUrl = name => `v1/tables/${encodeURIComponent(name)}`;

export const rowsOf = (table, parameters) =>
  call(`${tableUrl(table)}/rows`, parameters, {}, numbersAsWritten);

export const runSql = (body, parameters) =>
  call('v1/sql', parameters, {method: 'POST', body}, numbersAsWritten);
