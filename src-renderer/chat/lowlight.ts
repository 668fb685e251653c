import { common, createLowlight } from 'lowlight'
import './highlighted.css'

export const lowlight = createLowlight(common)

export type SyntaxNode = ReturnType<typeof lowlight.highlight>['children'][number]
