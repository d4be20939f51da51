// Which of a table's rows stay out of the search: those that are marked so, and those inside a row that is.
import type { Part } from './children.ts'
import type { Column } from './columns.ts'
import { type Holder, holdersOf, type Polymorphic, polymorphicsOf } from './holders.ts'
import { type Hidden, type Mark, type Marks, marksOf } from './marks.ts'
import type { Model, Reference } from './models.ts'

export interface Restriction extends Marks {
  model: Model
  inherited: Inherited[]
  /** The only types that a polymorphic reference may have. Rows of any other could be inside a hidden row. */
  types: { column: Polymorphic['type']; values: string[] }[]
}

export interface Inherited {
  holder: Holder
  /** Of a polymorphic reference. */
  type?: { column: Polymorphic['type']; value: string }
  /** Missing if the holder's table is in doubt, so that any row that has such a holder stays out. */
  restriction?: Restriction
}

/** Each level is one more subquery. */
const MOST_LEVELS = 5

export class Restrictions {
  readonly #marks: Map<Model, Marks>
  readonly #holders: Map<Model, Holder[]>
  readonly #polymorphics: Map<Model, Polymorphic[]>
  readonly #restrictions = new Map<Model, Restriction>()
  readonly #hidesAny: boolean

  /** `named` are the tables of `--tables`, which are searched whatever the doubt. */
  constructor(
    models: Model[],
    private readonly named: Model[],
  ) {
    this.#marks = new Map(models.map(model => [model, marksOf(model)]))
    this.#holders = new Map(models.map(model => [model, holdersOf(model)]))
    this.#polymorphics = new Map(models.map(model => [model, polymorphicsOf(model, models)]))
    this.#hidesAny = [...this.#marks.values()].some(
      ({ marks, doubts }) => doubts.length > 0 || marks.some(({ isPrecaution }) => !isPrecaution),
    )
  }

  of(model: Model): Restriction {
    const restriction = this.#restrictions.get(model) ?? this.#restrict(model, undefined, [], 0)
    this.#restrictions.set(model, restriction)
    return restriction
  }

  /** A child is only read with its owner, so what hides that needs no asking. */
  ofChild({ model, owner }: Part): Restriction {
    return this.#restrict(model, undefined, [owner.to, ...this.#wholeHoldersOf(owner.to)], 0, owner.column)
  }

  /** Only what makes a row private. */
  privacyOf(model: Model): Restriction {
    return this.#restrict(model, ['private'], [], 0)
  }

  /**
   * Whether a row may borrow the name of this parent. `path_where` asks for the parent's own marks. To ask for those of
   * its holders there would cost the source its index, so the row must be hidden by them itself.
   */
  lendsName({ from, to }: Reference): boolean {
    // `path_where` has no way to write such a name.
    if (to.table.schema.includes('.') && this.of(to).marks.length > 0) return false
    const asked = inheritedMarks(this.of(from))
    return inheritedMarks(this.of(to)).every(mark => asked.includes(mark))
  }

  /** `passed` is what reaches the row that asks, if that is another. Tables in `asked` are looked at elsewhere, as is the row that `parent` leads to. */
  #restrict(model: Model, passed: Hidden[] | undefined, asked: Model[], level: number, parent?: Column): Restriction {
    const own = this.#marks.get(model) ?? { marks: [], doubts: [] }
    const reaches = (hides: Hidden[]): Hidden[] => hides.filter(hidden => passed?.includes(hidden) ?? true)
    const marks = passed ? own.marks.filter(mark => !mark.isPrecaution && reaches(mark.hides).length > 0) : own.marks
    const restriction: Restriction = { model, marks, doubts: [...own.doubts], inherited: [], types: [] }
    if (level === MOST_LEVELS) return restriction

    const holders = (this.#holders.get(model) ?? []).filter(
      ({ to, passes }) => !asked.includes(to) && reaches(passes).length > 0,
    )
    const follow = (holder: Holder): Restriction =>
      this.#restrict(
        holder.to,
        reaches(holder.passes),
        [...asked, model, ...this.#askedBeside(holder, holders)],
        level + 1,
      )
    for (const holder of holders) {
      const outer = follow(holder)
      if (!this.#isInDoubt(outer, holder)) {
        if (hidesRows(outer)) restriction.inherited.push({ holder, restriction: outer })
      } else if (holder.isCertain) {
        restriction.doubts.push(`its rows belong to ${holder.to.table.name}, which may hold hidden ones`)
      } else restriction.inherited.push({ holder })
    }
    const polymorphics = (this.#polymorphics.get(model) ?? []).filter(
      ({ column, isAuthor }) => column !== parent && !(parent && isAuthor),
    )
    for (const { type: column, holders: byType } of this.#hidesAny ? polymorphics : []) {
      const known = [...byType]
        // A subquery cannot tell a table from itself.
        .filter(([, { to }]) => to !== model)
        .map(([value, holder]) => ({ holder, type: { column, value }, restriction: follow(holder) }))
        .filter(({ holder, restriction: outer }) => !this.#isInDoubt(outer, holder))
      if (known.length > 0) restriction.types.push({ column, values: known.map(({ type }) => type.value) })
      else restriction.doubts.push('its rows may belong to hidden rows of any table')
      restriction.inherited.push(...known.filter(({ restriction: outer }) => hidesRows(outer)))
    }
    return restriction
  }

  #isInDoubt(outer: Restriction, { to, keys }: Holder): boolean {
    const canBeAsked = keys.every(key => to.allColumns.some(({ name, isReadable }) => name === key && isReadable))
    return (outer.doubts.length > 0 && !this.named.includes(to)) || (hidesRows(outer) && !canBeAsked)
  }

  /**
   * The tables that a row's other holders answer for: an issue's milestone is in the issue's own project.
   * Of two that lead to the same table, the first goes on to it.
   */
  #askedBeside(holder: Holder, all: Holder[]): Model[] {
    return all
      .filter(other => isWhole(other) && other.to !== holder.to)
      .flatMap(other => {
        const further = this.#wholeHoldersOf(other.to)
        if (further.includes(holder.to)) return []
        return !isWhole(holder) || all.indexOf(other) < all.indexOf(holder) ? [other.to, ...further] : [other.to]
      })
  }

  /** And theirs. */
  #wholeHoldersOf(model: Model): Model[] {
    const found = new Set([model])
    for (const inner of found) for (const { to } of this.#holders.get(inner)?.filter(isWhole) ?? []) found.add(to)
    return [...found].slice(1)
  }
}

/** Every row has it, and is hidden whenever it is. */
function isWhole({ isCertain, passes }: Holder): boolean {
  return isCertain && passes.includes('deleted')
}

function hidesRows({ marks, inherited, types }: Restriction): boolean {
  return marks.length + inherited.length + types.length > 0
}

function inheritedMarks({ inherited }: Restriction): (Mark | Model)[] {
  return inherited.flatMap(({ holder, restriction }) =>
    restriction ? [...restriction.marks, ...inheritedMarks(restriction)] : [holder.to],
  )
}
