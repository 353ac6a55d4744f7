import {card, counted, grid, note, pager, pageUrl, span} from './dom.js';
import {addressOf} from './outcome.js';
import {downloadButton} from './rows.js';

const PAGE_ERRORS = 100;

/** An outcome's errors, a page at a time. Only one that the node has whole comes as a file. */
export function errorsCard(outcome, first, isWhole) {
  const {errors, omitted} = outcome;
  const shown = errors.slice(first, first + PAGE_ERRORS);
  const at = from => pageUrl('operation', {...addressOf(outcome), from});
  const column = (heading, field, style) => shown.some(error => error[field] != null) && [heading, error => error[field], style];
  return card([
      outcome.status === 'FAILED' ? 'Why it failed' : 'Rejected rows',
      isWhole && errors.some(error => error.line != null)
        && downloadButton('Download as CSV', 'rejects.csv', 'v1/rejects', {id: outcome.id}),
    ],
    grid([
      column('Code', 'code'), column('File', 'file', 'wrap'), column('Line', 'line', 'number'), column('Column', 'column'),
      column('Value', 'value', 'wrap'), column('Reason', 'message', 'wrap'), column('Row', 'row', 'wrap code'),
    ].filter(Boolean), shown),
    errors.length > PAGE_ERRORS && pager(span(first, shown.length, errors.length),
      first > 0 && at(Math.max(0, first - PAGE_ERRORS)), first + PAGE_ERRORS < errors.length && at(first + PAGE_ERRORS)),
    outcome.status === 'FAILED' && errors.length >= PAGE_ERRORS
      && note('A failed load keeps only its first bad rows. A dry run that allows them all lists them all.'),
    omitted?.errors > 0 && note(`${counted(omitted.errors, 'more error')} not listed. Of a command whose id was sent again, the node gives only the first.`));
}
