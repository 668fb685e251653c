import { defineConfig } from 'oxlint'
import { layerRules } from './scripts/layers.ts'

export default defineConfig({
  plugins: ['import'],
  categories: { correctness: 'off' },
  rules: { 'import/no-cycle': ['error', { ignoreTypes: false }] },
  overrides: layerRules(import.meta.dirname),
})
