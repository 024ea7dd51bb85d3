const browser = `document window location history localStorage fetch getSelection Blob KeyboardEvent Node NodeFilter URL URLSearchParams`;
const errors = `eqeqeq no-const-assign no-dupe-keys no-redeclare no-shadow no-undef no-unreachable no-unused-vars no-var prefer-const`;

// A student's text must never be taken for markup.
const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({ property }));

export default [
  {
    languageOptions: { globals: Object.fromEntries(browser.split(' ').map((name) => [name, 'readonly'])) },
    rules: {
      ...Object.fromEntries(errors.split(' ').map((rule) => [rule, 'error'])),
      'no-restricted-properties': ['error', ...markup],
    },
  },
];
