import { expect, test } from "@playwright/test";
import { blocksOf, cidrOf, describeRange, intersects, parseRange } from "../../src/address/range";
import { layOut } from "../../src/map/layout";

const block = (role, cidr) => ({
  role,
  range: parseRange(cidr),
  network: role === "subnet" ? "net" : undefined,
});
const drawn = (island, type) =>
  island.cells.filter((cell) => cell.type === type).map(({ range }) => describeRange(range));

test("reads ranges strictly", () => {
  expect(cidrOf(parseRange(" 10.1.2.3/16 "))).toBe("10.1.0.0/16");
  expect(cidrOf(parseRange("2001:DB8:0::1/0"))).toBe("::/0");
  for (const text of ["", "/24", "10.1/16", "010.0.0.0/8", "10.0.0.0/33", "10.0.0.0/", "::/129"]) {
    expect(parseRange(text), text).toBeUndefined();
  }
});

test("a /28 keeps a readable height beside a /8", () => {
  const [island] = layOut([block("network", "10.0.0.0/8"), block("subnet", "10.0.0.0/28")]);
  expect(island.rows[0].height).toBeGreaterThan(40);
  expect(island.rows[1].height).toBeLessThan(100);
  expect(drawn(island, "free")).toEqual(["10.0.0.16 – 10.255.255.255"]);
});

test("separates what shares no address, and sets a stray subnet outside its network", () => {
  const blocks = [
    block("pods", "fd00::/48"),
    block("network", "172.16.0.0/16"),
    block("subnet", "10.1.0.0/16"),
  ];
  const islands = layOut(blocks);
  expect(islands.map(({ range }) => cidrOf(range))).toEqual(["10.1.0.0/16", "172.16.0.0/16", "fd00::/48"]);
  expect(drawn(islands[0], "outside")).toEqual(["10.1.0.0/16"]);
});

test("agrees with a count of every address, on generated maps", () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const roles = ["network", "subnet", "subnet", "subnet", "pods"];
  const faults = [];
  for (let round = 0; round < 300; round++) {
    const blocks = Array.from({ length: 1 + below(9) }, () =>
      block(roles[below(5)], `10.0.0.${below(64)}/${26 + below(7)}`),
    );
    const islands = layOut(blocks);
    const cells = islands.flatMap((island) => island.cells);
    const require = (holds, what) => holds || faults.push(`round ${round}: ${what}`);
    require(blocks.every(
      (block) => cells.filter((cell) => cell.block === block).length === 1,
    ), "each block is drawn once");

    for (const { cells, rows } of islands) {
      const solid = cells.filter(({ type }) => type === "leaf" || type === "free");
      for (const { area, range, type } of cells) {
        require(rows[area.top].range.start === range.start &&
          rows[area.bottom - 1].range.end === range.end, "rows match");
        if (type === "free")
          require(blocksOf(range).reduce((at, part) => at === part.start && part.end, range.start) ===
            range.end, "blocks tile");
      }
      const collide = (a, b) =>
        intersects(a.range, b.range) && a.area.left < b.area.right && b.area.left < a.area.right;
      require(!solid.some((a) => solid.some((b) => a !== b && collide(a, b))), "nothing hides anything");
    }
    for (let last = 0; last < 64; last++) {
      const at = (items) => items.filter(({ range }) => intersects(range, parseRange(`10.0.0.${last}`)));
      const networks = at(blocks).filter(({ role }) => role === "network").length;
      const bands = Number(networks > 1) + Number(at(blocks).length - networks > 1);
      require(at(cells).filter(({ type }) => type === "overlap").length === bands, `overlaps at .${last}`);
      if (networks === 1 && blocks.filter(({ role }) => role === "network").length === 1) {
        const isFree = !at(blocks).some(({ role }) => role === "subnet");
        require(at(cells).some(({ type }) => type === "free") === isFree, `free space at .${last}`);
      }
    }
  }
  expect(faults).toEqual([]);
});
