/** A category's, a column's or a JSON member's name as words: `customer_id.firstName` is "Customer first name". */
export function humanise(name: string): string {
  return name
    .replace(/(_id|Id)?\.|[_-]+/g, ' ')
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, capital => ` ${capital.toLowerCase()}`)
    .replace(/[\p{L}\p{N}]/u, first => first.toUpperCase())
}
