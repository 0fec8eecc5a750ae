// The type checker knows the browser's globals, so it is left to find undefined names.
const {recommended} = require('@eslint/js').configs;

module.exports = [{
  files: ['**/page*.js'],
  languageOptions: {sourceType: 'script'},
  rules: {...recommended.rules, 'no-undef': 'off', eqeqeq: 'error', 'prefer-const': 'error'},
}];
