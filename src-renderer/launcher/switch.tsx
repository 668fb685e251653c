import type { ReactElement } from 'react'

interface Props {
  label: string
  title: string
  isOn: boolean
  onChange: (isOn: boolean) => void
}

export function Switch({ label, title, isOn, onChange }: Props): ReactElement {
  return (
    <label className="launcher-switch" title={title}>
      {label}
      <input type="checkbox" role="switch" checked={isOn} onChange={(event) => onChange(event.target.checked)} />
    </label>
  )
}
