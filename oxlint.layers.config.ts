import { defineConfig } from 'oxlint'
import { importRules } from './scripts/layers.ts'

export default defineConfig({ categories: { correctness: 'off' }, ...importRules(import.meta.dirname) })
