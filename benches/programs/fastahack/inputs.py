"""Model-written. Writes the transcripts of an assembly, and regions to look up in them."""

import random

random.seed(1)
names = [f"TRINITY_DN{1000 + number}_c0_g1_i{1 + number % 3}" for number in range(1500)]
with open("transcripts.fasta", "w") as fasta:
    for name in names:
        lines = ["".join(random.choices("ACGT", k=60)) for _ in range(random.randint(3, 8))]
        print(f">{name} len={60 * len(lines)}", *lines, sep="\n", file=fasta)
with open("regions", "w") as regions:
    for name in random.choices(names, k=5000):
        start = random.randint(1, 100)
        print(f"{name}:{start}..{start + 50}", file=regions)
