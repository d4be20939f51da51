export interface Random {
  /** From 0 up to 1. */
  next(): number
  pick<Item>(items: Item[]): Item
}

/** The same numbers on every run: Park and Miller's generator. */
export function seededRandom(seed = 20_260_101): Random {
  const next = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
  return { next, pick: <Item>(items: Item[]) => items[Math.floor(next() * items.length)] as Item }
}
