## Answers travelers' searches in a list of flights, with `map`, `filter` and `fold` and closures.

import std/[sequtils, strformat, sugar]
import ../../native/common

type
  Fare = object
    base, bag: int
  Flight = object
    number, departs, minutes, seats: int
    fare: Fare
  Search = object
    early, late, party, bags, budget: int
  Offer = object
    number, minutes, price: int
  Test = proc (flight: Flight): bool

proc fold[T, R](items: seq[T], start: R, step: proc (sofar: R, item: T): R): R =
  result = start
  for item in items:
    result = step(result, item)

proc both(first, second: Test): Test =
  result = proc (flight: Flight): bool = first(flight) and second(flight)

proc leavesBetween(early, late: int): Test =
  result = proc (flight: Flight): bool = flight.departs >= early and flight.departs <= late

proc hasRoomFor(party: int): Test =
  result = proc (flight: Flight): bool = flight.seats >= party

proc timetable(count: int): seq[Flight] =
  let random = generator(13)
  proc flight(number: int): Flight =
    let fare = Fare(base: 4000 + random(30001), bag: 500 * random(7))
    Flight(number: number, departs: random(1440), minutes: 45 + random(400), seats: random(9), fare: fare)
  toSeq(0 ..< count).map(flight)

proc offersFor(flights: seq[Flight], search: Search): seq[Offer] =
  proc offerOf(flight: Flight): Offer =
    let price = flight.fare.base * search.party + flight.fare.bag * search.bags
    Offer(number: flight.number, minutes: flight.minutes, price: price)
  let suitable = flights.filter(both(leavesBetween(search.early, search.late), hasRoomFor(search.party)))
  suitable.map(offerOf).filter(offer => offer.price <= search.budget)

proc leastBy[T](items: seq[T], cost: proc (item: T): int): T =
  fold(items, items[0], proc (least, item: T): T = (if cost(item) < cost(least): item else: least))

proc main(size: int) =
  let flights = timetable(2000)
  let random = generator(17)
  var digest, offered, quoted = 0
  for _ in 0 ..< size:
    let early = random(1000)
    let late = early + 120 + random(600)
    let search = Search(early: early, late: late, party: 1 + random(5), bags: random(3), budget: 20000 + random(90000))
    let offers = offersFor(flights, search)
    if offers.len == 0:
      continue
    let perMinute = 10 + random(90)
    let best = leastBy(offers, proc (offer: Offer): int = offer.price + offer.minutes * perMinute)
    digest = (digest * 31 + best.number) mod 1000000007
    offered += offers.len
    quoted = fold(offers, quoted, proc (sum: int, offer: Offer): int = sum + offer.price)
  echo &"summary = {{digest = {digest}, offers = {offered}, quoted = {quoted}}}"

main(sizeArgument())
