## Each day's orders pass through stages that each return a list, and four folds read the last.

import std/strformat
import ../common

type
  Order = object
    id, quantity, price, distance: int
  Invoice = object
    id, goods, freight: int
  Payment = object
    id, amount: int

proc orders(seed, count: int): seq[Order] =
  let random = generator(seed)
  for id in 0 ..< count:
    result.add Order(id: id, quantity: random(21), price: 100 + random(9900), distance: random(3000))

proc deliverable(rows: seq[Order]): seq[Order] =
  for row in rows:
    if row.quantity > 0 and row.distance < 2800:
      result.add row

proc invoices(rows: seq[Order]): seq[Invoice] =
  for row in rows:
    var goods = row.quantity * row.price
    if row.quantity >= 10:
      goods = goods * 95 div 100
    result.add Invoice(id: row.id, goods: goods, freight: 300 + row.distance * row.quantity div 10)

proc payments(billed: seq[Invoice]): seq[Payment] =
  for invoice in billed:
    var amount = (invoice.goods + invoice.freight) * 120 div 100
    if amount > 180000:
      result.add Payment(id: invoice.id, amount: amount div 2)
      amount -= amount div 2
    result.add Payment(id: invoice.id, amount: amount)

proc total(paid: seq[Payment]): int =
  for payment in paid:
    result += payment.amount

proc largest(paid: seq[Payment]): Payment =
  result = Payment(id: -1, amount: 0)
  for payment in paid:
    if payment.amount > result.amount:
      result = payment

proc countBelow(paid: seq[Payment], limit: int): int =
  for payment in paid:
    if payment.amount < limit:
      inc result

proc checkDigits(paid: seq[Payment]): int =
  for payment in paid:
    result += (payment.id + payment.amount) mod 97

proc main(size: int) =
  for day in 0 ..< 40:
    let paid = payments(invoices(deliverable(orders(day, size))))
    let best = largest(paid)
    echo &"report = {{check = {checkDigits(paid)}, largest = {{amount = {best.amount}, id = {best.id}}}, " &
      &"small = {countBelow(paid, 5000)}, total = {total(paid)}}}"

main(sizeArgument())
