import { useId, useState, type ReactElement, type ReactNode } from 'react'
import { messageOf } from '../../src-shared/errors.ts'
import { saveSetting } from '../core/settings.ts'
import { showError } from '../core/store.ts'

interface FieldProps {
  label: string
  /** Its dotted key in settings.json. */
  name: string
  help?: ReactNode
}

function useSave(
  name: string,
  fieldId: string,
): [save: (value: unknown) => Promise<boolean>, error: string | undefined] {
  const [error, setError] = useState<string>()
  const save = async (value: unknown): Promise<boolean> => {
    const failure = await saveSetting(name, value).then(() => undefined, messageOf)
    setError(failure)
    // The view has been closed, or turned to another page, so the field cannot say it.
    if (failure !== undefined && !document.getElementById(fieldId)) showError(failure)
    return failure === undefined
  }
  return [save, error]
}

function Row({
  id,
  label,
  help,
  error,
  children,
}: Omit<FieldProps, 'name'> & { id: string; error?: string; children: ReactNode }): ReactElement {
  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{label}</label>
        {help && <p className="setting-help">{help}</p>}
      </div>
      {children}
      {error && (
        <p className="setting-error" role="alert">
          {error}
        </p>
      )}
    </div>
  )
}

export function Choice({
  value,
  choices,
  ...field
}: FieldProps & { value: string; choices: readonly string[] }): ReactElement {
  const id = useId()
  const [save, error] = useSave(field.name, id)
  return (
    <Row id={id} {...field} error={error}>
      <select id={id} value={value} onChange={(event) => void save(event.target.value)}>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {choice.charAt(0).toUpperCase() + choice.slice(1)}
          </option>
        ))}
      </select>
    </Row>
  )
}

export function Toggle({ value, ...field }: FieldProps & { value: boolean }): ReactElement {
  const id = useId()
  const [save, error] = useSave(field.name, id)
  // It shows the choice at once, and the file's value again when the save has ended.
  const [chosen, setChosen] = useState<boolean>()
  const choose = (checked: boolean): void => {
    setChosen(checked)
    void save(checked).then(() => setChosen(undefined))
  }
  return (
    <Row id={id} {...field} error={error}>
      <input id={id} type="checkbox" checked={chosen ?? value} onChange={(event) => choose(event.target.checked)} />
    </Row>
  )
}

/** What is no number is sent as it is, and refused with the reason. */
export const asNumber = (text: string): number | string => (Number.isNaN(Number(text)) ? text : Number(text))

interface TextProps extends FieldProps {
  value: string
  placeholder?: string
  parse?: (text: string) => unknown
}

/** Saved on Enter, or on leaving it. Emptied, it returns to its default, and what is refused stays to be mended. */
export function Text({ value, placeholder, parse = String, ...field }: TextProps): ReactElement {
  const id = useId()
  const [save, error] = useSave(field.name, id)
  const [typed, setTyped] = useState<string>()
  const commit = async (): Promise<void> => {
    if (typed === undefined || !(await save(typed.trim() === '' ? undefined : parse(typed.trim())))) return
    setTyped((now) => (now === typed ? undefined : now))
  }
  return (
    <Row id={id} {...field} error={error}>
      <input
        id={id}
        type="text"
        spellCheck={false}
        autoComplete="off"
        aria-invalid={error !== undefined}
        placeholder={placeholder}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={() => void commit()}
        onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && void commit()}
      />
    </Row>
  )
}
