import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { directoryName, promptName, toTitle } from '../../src-shared/automatic-names.ts'
import { NAME_SOURCES } from '../../src-shared/contract/choices.ts'
import { applyOffer, nameProblem, parseName, type Name, type NameOffer } from '../../src-shared/names.ts'

const LADDER = ['user', 'imported', 'generated', 'agent', 'prompt', 'directory']
const START: Name = { text: 'shop', source: 'directory', revision: 1 }

const offer = fc.record({ text: fc.constantFrom('a', 'b', 'c', 'shop'), source: fc.constantFrom(...NAME_SOURCES) })
const offers = fc.array(offer, { maxLength: 20 })
const fold = (all: NameOffer[]) => all.reduce((name, next) => applyOffer(name, next).name, START)

describe('the rank ladder', () => {
  test("the name is the user's last, or else the first offer of the highest rank", async () => {
    await fc.assert(
      fc.property(offers, (all) => {
        const firstOfEachRank = LADDER.map((rank) => [START, ...all].find(({ source }) => source === rank))
        const winner = all.findLast(({ source }) => source === 'user') ?? firstOfEachRank.find(Boolean)
        expect(fold(all)).toMatchObject({ text: winner?.text, source: winner?.source })
      }),
    )
  })

  test('the revision rises by one exactly when the name changes, and a repeat changes nothing', async () => {
    await fc.assert(
      fc.property(offers, offer, (earlier, next) => {
        const before = fold(earlier)
        const { name, accepted } = applyOffer(before, next)
        const changed = name.text !== before.text || name.source !== before.source
        expect(name.revision).toBe(before.revision + (changed ? 1 : 0))
        expect(accepted).toBe(name.text === next.text && name.source === next.source)
        expect(applyOffer(name, next).name).toBe(name)
      }),
    )
  })

  test('a guarded rename lands only on the revision that it names', async () => {
    await fc.assert(
      fc.property(offers, offer, fc.nat(6), (earlier, next, revision) => {
        const name = fold(earlier)
        const guarded = () => applyOffer(name, next, revision)
        if (revision === name.revision) expect(guarded()).toEqual(applyOffer(name, next))
        else
          expect(guarded).toThrow(
            expect.objectContaining({ failure: expect.objectContaining({ code: 'CONFLICT', name }) }),
          )
      }),
    )
  })

  test("a user's rename to the same text promotes it", () => {
    expect(applyOffer(START, { text: 'shop', source: 'user' }).name).toEqual({
      text: 'shop',
      source: 'user',
      revision: 2,
    })
  })
})

describe('what a name can be', () => {
  test.each(['', '   ', 'a\nb', 'a\tb', '\x1b]0;x\x07', 'a\x9bb', 'a\u2028b', '\ud83d', 'x'.repeat(201)])(
    '%j is refused',
    (text) => {
      expect(() => parseName(text)).toThrow(/^A name /)
    },
  )

  test('length is counted in scalar values, after trimming', () => {
    expect(parseName(` ${'😀'.repeat(200)}\n`)).toBe('😀'.repeat(200))
    expect(() => parseName('😀'.repeat(201))).toThrow('this one has 201')
  })
})

describe('automatic names', () => {
  test('any text gives a valid name or none', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'binary', maxLength: 400, size: 'max' }), (text) => {
        const title = toTitle(text)
        expect(title === undefined ? undefined : nameProblem(title)).toBeUndefined()
      }),
    )
  })

  test.each([
    ['  fix\nthe \x1b[31mlogin\x1b[0m ', 'fix the login'],
    [
      'Why is the invoice test failing on CI but never on my machine?',
      'Why is the invoice test failing on CI but never…',
    ],
    ['修'.repeat(60), `${'修'.repeat(47)}…`],
    ['👩‍👩‍👧'.repeat(12), `${'👩‍👩‍👧'.repeat(9)}…`],
    [' \n\x07 ', undefined],
  ])('the prompt %j is named %j', (prompt, text) => {
    expect(promptName(prompt)?.text).toBe(text)
  })

  test("a folder with no usable name falls to the agent's label", () => {
    expect(['/work/shop/', 'C:\\work\\shop', '/'].map((path) => directoryName(path, 'Codex').text)).toEqual([
      'shop',
      'shop',
      'Codex',
    ])
  })
})
