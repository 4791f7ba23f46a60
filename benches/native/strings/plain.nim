## Writes pages of words drawn from a vocabulary, wraps them into lines, and counts each word.

import std/[strformat, strutils]
import ../common

type Entry = object
  word: string
  count: int

proc vocabulary(): seq[string] =
  for prefix in ["", "re", "un", "over", "counter"]:
    for stem in ["do", "set", "load", "count", "charge", "balance", "question", "structure"]:
      for suffix in ["", "s", "ing", "ations"]:
        result.add prefix & stem & suffix

proc drawWords(known: seq[string], seed, count: int): seq[string] =
  let random = generator(seed)
  for _ in 0 ..< count:
    var word = known[random(1 + random(known.len))]
    if random(11) == 0:
      word.add "'s"
    result.add word

proc wrap(words: seq[string], width: int): seq[string] =
  var line = ""
  for word in words:
    if line == "":
      line = word
    elif line.len + 1 + word.len > width:
      result.add line
      line = word
    else:
      line.add " "
      line.add word
  result.add line

proc countIn(bucket: var seq[Entry], word: string) =
  for entry in bucket.mitems:
    if entry.word == word:
      inc entry.count
      return
  bucket.add Entry(word: word, count: 1)

proc countWords(buckets: var seq[seq[Entry]], words: seq[string]) =
  for word in words:
    while buckets.len <= word.len:
      buckets.add @[]
    countIn(buckets[word.len], word)

proc main(size: int) =
  let known = vocabulary()
  var buckets: seq[seq[Entry]]
  var longest = ""
  var characters, digest, lineCount = 0
  for seed in 0 ..< size:
    let words = drawWords(known, seed, 250)
    countWords(buckets, words)
    let lines = wrap(words, 72)
    let page = lines.join(" / ")
    lineCount += lines.len
    characters += page.len
    if page.len > longest.len:
      longest = page

  var commonest: Entry
  for bucket in buckets:
    for entry in bucket:
      digest = (digest * 31 + entry.count) mod 1000000007
      if entry.count > commonest.count:
        commonest = entry
  echo &"longest = \"{longest}\""
  echo &"commonest = {{count = {commonest.count}, word = \"{commonest.word}\"}}"
  echo &"summary = {{characters = {characters}, digest = {digest}, lines = {lineCount}}}"

main(sizeArgument())
