// What the page's words mean. docs/glossary.md has the same at more length.
/* exported meaningOf, glossary */
'use strict';

/** @type {Record<string, Record<string, string>>} */
const WORDS = {
  'Statuses': {
    'pass': 'Every input that was tried kept within a limit that a vendor, a standard, an error analysis or you have set.',
    'fail': 'An input broke its limit, or something else that was demanded did not hold.',
    'known': 'Some inputs are over their limit, but only as a recorded defect describes. This does not fail the run.',
    'measured': 'Nothing failed, but some inputs have no promised limit, or could not be checked. This is not a pass.',
    'unsupported': 'The case did not run: the backend lacks it, or it is too large for this device or effort.',
    'error': 'The case could not be checked, as after a crash or a timeout. This fails the run.',
  },
  'Changes': {
    'identical': 'Both runs gave the same bits.',
    'changed': 'The bits differ, and are neither better nor worse.',
    'better': 'Errors or failures shrank, and grew nowhere.',
    'worse': 'Errors or failures grew for some range of inputs, even if the largest error fell.',
    'broken': 'It is worse, and newly breaks its limit or is an error, or breaks its limit at more inputs or by more.',
    'added': 'Only the new run has this case.',
    'removed': 'Only the old run has this case.',
    'incomparable': 'The two runs cannot show whether it got worse.',
    'old ulp': 'The largest error of the old run, in ulp. For a case that is worse or better, it is that of the range that its reason names.',
    'new ulp': 'The largest error of the new run, in ulp. For a case that is worse or better, it is that of the range that its reason names.',
    'inputs changed': 'How many inputs gave other bits. It is known only where both backends ran side by side.',
    'got better': 'How many of the changed outputs came nearer to the truth.',
    'got worse': 'How many of the changed outputs moved away from the truth.',
  },
  'Errors': {
    'inputs': 'How many inputs were checked. "all" means every possible input.',
    'truth': 'The true mathematical value. Rounded once to the type, it is the correctly rounded result.',
    'ulp': 'A unit in the last place: the gap between neighbouring values of the type. Rounding to nearest costs up to 0.5 ulp.',
    'max ulp': 'The largest distance of an output from the truth, in ulp.',
    'steps': 'How many values of the type an output is from the correctly rounded one, at most. NVIDIA and glibc call this ulp.',
    'ulp nearby': 'An error in ulp that does not become huge beside a zero of the function.',
    'abs, rel': 'The absolute error, and that divided by the truth.',
    'mismatch': 'A wrong output that has no size, such as NaN for a number, or an output that was never written.',
    'search': 'A hunt for the worst inputs, where there are too many to try. The true worst may be larger.',
  },
  'Limits': {
    'budget': 'The limits of a case. "by region" means that they differ from one range of inputs to another.',
    'share of budget': 'The largest error as a share of its limit. The rest is the room that is left. A limit of n steps counts as n ulp and one rounding.',
    'over': 'An output broke its limit in a way that has no ratio, as a mismatch does.',
    'all correct': 'Every output that has a limit was correctly rounded, and there is no share to give.',
    'within': 'This output kept its limit. It is "unbounded" if it had none, and "allowed" if it is a mismatch that the budget accepts.',
    'flushed': 'A subnormal number, which is very near zero, was treated as zero, and the budget allows that.',
    'bit-exact': 'The output must have exactly the right bits.',
    'observed': 'A limit that nobody promised: about twice the worst error that ulpgate has measured.',
    'the floor': 'The limit where there is no other: half the digits must be right.',
    '24-bit sums': 'The bound of a long sum follows from the number of bits in which it is declared to be computed.',
    'ceiling': 'How wrong the outputs of a known failure may be before they fail.',
  },
};

/** @param {string} word */
const meaningOf = (word) => Object.values(WORDS).find((group) => Object.hasOwn(group, word))?.[word] ?? '';

/** @param {boolean} isDiff */
const glossary = (isDiff) => Object.entries(WORDS).filter(([title]) => title !== (isDiff ? 'Statuses' : 'Changes'))
  .map(([title, group]) => html('section', '', html('h3', '', title),
    html('dl', '', ...Object.entries(group).flatMap(([word, meaning]) => [html('dt', '', word), html('dd', '', meaning)]))));
