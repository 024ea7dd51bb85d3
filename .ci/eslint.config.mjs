// tsc finds names that are not defined.
const errors = `eqeqeq no-const-assign no-dupe-keys no-redeclare no-shadow no-unreachable no-unused-vars no-var prefer-const`;

// A student's text must never be taken for markup.
const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({ property }));

export default [
  {
    rules: {
      ...Object.fromEntries(errors.split(' ').map((rule) => [rule, 'error'])),
      'no-restricted-properties': ['error', ...markup],
      'max-len': ['error', { code: 104 }],
    },
  },
];
