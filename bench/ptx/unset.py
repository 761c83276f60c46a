"""Lists the registers that some path through a PTX kernel reads before it sets them: unset.py FILE.

It shares no code with cureduce, so that it can check cureduce's results. It takes one kernel with
no nested scopes. A guarded instruction sets nothing for certain, and the carry is a register.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

WRITES_NOTHING = {"st", "red", "bra", "ret", "exit", "bar", "barrier", "trap", "membar", "fence"}
SPECIAL = re.compile(r"%(n?tid|n?ctaid|laneid|warpid|lanemask)")


@dataclass
class Instruction:
    reads: set[str]
    writes: set[str]
    falls_through: bool
    target: str | None


def registers_in(text: str) -> set[str]:
    return {name for name in re.findall(r"%\w+", text) if not SPECIAL.match(name)}


def parse(statement: str) -> Instruction:
    guard = statement.split()[0] if statement.startswith("@") else ""
    name, _, operands = statement[len(guard) :].strip().partition(" ")
    opcode = name.split(".")[0]
    first = re.match(r"\s*(\{.*?\}|[^,]*)", operands)
    written = first[0] if first and opcode not in WRITES_NOTHING else ""
    reads, writes = registers_in(f"{guard} {operands[len(written) :]}"), registers_in(written)
    if opcode in ("addc", "subc", "madc"):
        reads.add("the carry")
    if "cc" in name.split("."):
        writes.add("the carry")
    falls_through = bool(guard) or opcode not in ("bra", "ret", "exit", "trap")
    target = operands.strip() if opcode == "bra" else None
    return Instruction(reads, set() if guard else writes, falls_through, target)


def unset_reads(ptx: str) -> set[str]:
    text = re.sub(r"//.*|\.loc\s.*", "", ptx)
    body = text[text.index("{", text.index(".entry")) + 1 : text.rindex("}")]
    code: list[Instruction] = []
    labels: dict[str, int] = {}
    for part in body.split(";"):
        statement = " ".join(part.split())
        while label := re.match(r"([\w$]+):(?!:)\s*", statement):
            labels[label[1]] = len(code)
            statement = statement[label.end() :]
        if statement and not statement.startswith("."):
            code.append(parse(statement))

    # For each instruction, the registers that every path to it has set.
    certain: dict[int, set[str]] = {0: set()}
    pending = [0]
    while pending:
        at = pending.pop()
        if at == len(code):
            continue
        after, target = certain[at] | code[at].writes, code[at].target
        for successor in [at + 1] * code[at].falls_through + ([labels[target]] if target else []):
            known = certain.get(successor, after) & after
            if certain.get(successor) != known:
                certain[successor] = known
                pending.append(successor)
    return {name for at in certain if at < len(code) for name in code[at].reads - certain[at]}


if __name__ == "__main__":
    found = unset_reads(Path(sys.argv[1]).read_text())
    print(", ".join(sorted(found)) or "none")
    sys.exit(bool(found))
