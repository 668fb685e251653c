import { defineConfig } from 'oxlint'
import { importRules } from './scripts/layers.ts'

export default defineConfig({
  extends: [importRules(import.meta.dirname)],
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: 'error',
    'react/exhaustive-deps': 'error',
    'react/no-danger': 'error',
    'typescript/no-floating-promises': 'error',
    'typescript/no-misused-promises': 'error',
    'typescript/switch-exhaustiveness-check': 'error',
  },
  overrides: [
    {
      files: ['src-*/**', 'scripts/*.ts'],
      rules: {
        'react/rules-of-hooks': 'error',
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
        'typescript/no-explicit-any': 'error',
        'typescript/no-non-null-assertion': 'error',
      },
    },
  ],
})
