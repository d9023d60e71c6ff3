import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button } from "./Button";

const PAGE = 50;

/** Keeps the page quick when there are thousands of items. */
export function Paged<Item>({
  items,
  children,
}: {
  items: Item[];
  children: (item: Item) => ComponentChildren;
}) {
  const count = useSignal(PAGE);
  const showMore = () => {
    count.value += PAGE;
  };
  return (
    <>
      {items.slice(0, count.value).map(children)}
      {items.length > count.value && <Button label={`Show more of ${items.length}`} onClick={showMore} />}
    </>
  );
}
