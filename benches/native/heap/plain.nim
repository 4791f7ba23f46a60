## Dijkstra's shortest paths from several sources in a random graph, with a binary heap of records.

import std/[sequtils, strformat]
import ../common

type
  Edge = object
    to, weight: int
  Entry = object
    node, distance: int

proc makeGraph(nodes: int): seq[seq[Edge]] =
  let random = generator(3)
  for node in 0 ..< nodes:
    var edges = @[Edge(to: (node + 1) mod nodes, weight: 1000)]
    for _ in 0 ..< 2 + random(5):
      edges.add Edge(to: random(nodes), weight: 1 + random(999))
    result.add edges

proc before(heap: seq[Entry], i, j: int): bool =
  heap[i].distance < heap[j].distance

proc push(heap: var seq[Entry], item: Entry) =
  var i = heap.len
  heap.add item
  while i > 0 and before(heap, i, (i - 1) div 2):
    swap(heap[i], heap[(i - 1) div 2])
    i = (i - 1) div 2

proc dropFirst(heap: var seq[Entry]) =
  heap.del(0)
  var i = 0
  while 2 * i + 1 < heap.len:
    var child = 2 * i + 1
    if child + 1 < heap.len and before(heap, child + 1, child):
      inc child
    if not before(heap, child, i):
      break
    swap(heap[i], heap[child])
    i = child

proc distancesFrom(graph: seq[seq[Edge]], source: int): seq[int] =
  result = repeat(1000000000, graph.len)
  result[source] = 0
  var heap = @[Entry(node: source, distance: 0)]
  while heap.len > 0:
    let nearest = heap[0]
    dropFirst(heap)
    if nearest.distance > result[nearest.node]:
      continue
    for edge in graph[nearest.node]:
      let distance = nearest.distance + edge.weight
      if distance < result[edge.to]:
        result[edge.to] = distance
        push(heap, Entry(node: edge.to, distance: distance))

proc main(size: int) =
  let graph = makeGraph(size)
  var farthest, total = 0
  for round in 0 ..< 30:
    for distance in distancesFrom(graph, round * size div 30):
      total += distance
      farthest = max(farthest, distance)
  echo &"summary = {{farthest = {farthest}, total = {total}}}"

main(sizeArgument())
