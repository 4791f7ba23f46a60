## Groups each week's sales by their store, then sums up each group.

import std/strformat
import ../common

type
  Sale = object
    store, quantity, price: int
  Summary = object
    sales, units, revenue, dearest: int

proc sales(seed, count, stores: int): seq[Sale] =
  let random = generator(seed)
  for _ in 0 ..< count:
    result.add Sale(store: random(stores), quantity: 1 + random(9), price: 50 + random(4950))

proc byStore(rows: seq[Sale], stores: int): seq[seq[Sale]] =
  result = newSeq[seq[Sale]](stores)
  for row in rows:
    result[row.store].add row

proc summarise(rows: seq[Sale]): Summary =
  for row in rows:
    inc result.sales
    result.units += row.quantity
    result.revenue += row.quantity * row.price
    result.dearest = max(result.dearest, row.price)

proc summaries(groups: seq[seq[Sale]]): seq[Summary] =
  for group in groups:
    result.add summarise(group)

proc main(size: int) =
  let stores = 10 + size div 4000
  for week in 0 ..< 52:
    var best, digest = 0
    for summary in summaries(byStore(sales(week, size, stores), stores)):
      digest = (digest * 31 + summary.sales + summary.units + summary.revenue + summary.dearest) mod 1000000007
      best = max(best, summary.revenue)
    echo &"report = {{best = {best}, digest = {digest}}}"

main(sizeArgument())
