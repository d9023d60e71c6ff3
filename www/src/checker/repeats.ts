/**
 * For a list that goes to or from the worker at every keystroke. An item that the last list had travels as its
 * position there, and so is the same object on arrival too. Each packed list has to be unpacked, in order.
 */
export type Packed<Item> = (Item | number)[];

export function packer<Item extends object>(): (items: Item[]) => Packed<Item> {
  let positions = new Map<Item, number>();
  return (items) => {
    const packed = items.map((item) => positions.get(item) ?? item);
    positions = new Map(items.map((item, position) => [item, position]));
    return packed;
  };
}

export function unpacker<Item extends object>(): (packed: Packed<Item>) => Item[] {
  let last: Item[] = [];
  return (packed) => {
    last = packed.map((item) => (typeof item === "number" ? (last[item] as Item) : item));
    return last;
  };
}
