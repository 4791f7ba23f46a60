## Counts each day's requests to a web site in a trie of the words in their paths, then writes a report of the paths.

import std/[strformat, strutils]
import ../../native/common

type Node = object
  word: string
  hits: int
  children: seq[Node]

proc requests(day, count: int): seq[seq[string]] =
  let random = generator(day)
  let sections = ["users", "orders", "products", "invoices", "warehouses", "recommendations", "support-tickets"]
  let actions = ["edit", "history", "comments", "attachments", "notification-settings"]
  for _ in 0 ..< count:
    var path = @["v" & $(1 + random(3)), sections[random(sections.len)]]
    if random(9) > 0:
      path.add "id-" & $(93 + 7 * random(1 + random(25)))
      if random(3) > 0:
        path.add actions[random(actions.len)]
    result.add path

proc position(children: seq[Node], word: string): int =
  for child in children:
    if child.word == word:
      break
    inc result

proc insert(node: var Node, path: seq[string], depth: int) =
  if depth == path.len:
    inc node.hits
    return
  let word = path[depth]
  let i = position(node.children, word)
  if i == node.children.len:
    node.children.add Node(word: word)
  insert(node.children[i], path, depth + 1)

proc report(node: Node, prefix: string, least: int): seq[string] =
  for child in node.children:
    let key = prefix & "/" & child.word
    if child.hits >= least:
      result.add key & " " & $child.hits
    result.add report(child, key, least)

proc main(size: int) =
  var digest = 0
  var busiest = ""
  for day in 0 ..< size:
    var trie: Node
    for path in requests(day, size):
      insert(trie, path, 0)
    digest = (digest * 31 + report(trie, "", 1).join("; ").len) mod 1000000007
    if day == size - 1:
      busiest = report(trie, "", 1 + size div 200).join("; ")
  echo &"busiest = \"{busiest}\""
  echo &"digest = {digest}"

main(sizeArgument())
