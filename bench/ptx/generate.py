"""Writes a random, well-defined PTX kernel and its case: generate.py SEED FOLDER.

Every register is loaded or set before the first statement, no operation traps, and each thread has
its own inputs and outputs. So any difference between two builds is a bug of ptxas.
"""

import random
import re
import struct
import sys
from pathlib import Path

THREADS = 32
# How many registers there are of each kind: predicates, and 16, 32 and 64 bits.
REGISTERS = {"p": 4, "h": 6, "r": 10, "d": 3}
WORDS = REGISTERS["h"] + REGISTERS["r"] + 2 * REGISTERS["d"]
BITS = {"h": 16, "r": 32, "d": 64}

# `<a|b>` is a choice. `$r` is a register, `?r` a register or a number, and `#N` a number below N.
# Instructions that pass on a carry stand together.
OPERATIONS = """
<add|sub|mul.lo|mul.hi|min|max>.<s16|u16> $h, $h, ?h
<add|sub|mul.lo|mul.hi|min|max>.<s32|u32> $r, $r, ?r
<add|sub|mul.lo|mul.hi|min|max>.<s64|u64> $d, $d, ?d
<and|or|xor>.b16 $h, $h, ?h
<and|or|xor>.b32 $r, $r, ?r
<and|or|xor>.b64 $d, $d, ?d
<and|or|xor>.pred $p, $p, $p
<neg.s16|abs.s16|not.b16|cnot.b16> $h, $h
<neg.s32|abs.s32|not.b32|cnot.b32|brev.b32|popc.b32|clz.b32|bfind.s32|bfind.u32> $r, $r
<neg.s64|abs.s64|not.b64|brev.b64> $d, $d
<popc.b64|clz.b64|bfind.s64|bfind.shiftamt.u64> $r, $d
<shl.b16|shr.s16|shr.u16> $h, $h, #18
<shl.b32|shr.s32|shr.u32> $r, ?r, <#34|$r>
<shl.b64|shr.s64|shr.u64> $d, $d, #66
<add|sub>.sat.s32 $r, $r, ?r
mad.<lo|hi>.<s16|u16> $h, $h, ?h, ?h
mad.<lo|hi>.<s32|u32> $r, $r, ?r, ?r
mul.wide.<s16|u16> $r, $h, ?h
mul.wide.<s32|u32> $d, $r, ?r
mad.wide.<s16|u16> $r, $h, ?h, ?r
mad.wide.<s32|u32> $d, $r, ?r, ?d
<div|rem>.<s32|u32> $r, $r, <3|7|16|255>
sad.<s32|u32> $r, $r, ?r, ?r
bfe.<s32|u32> $r, $r, #32, #32
bfi.b32 $r, $r, ?r, #32, #32
prmt.b32 $r, $r, ?r, #65536
lop3.b32 $r, $r, $r, ?r, #256
shf.<l|r>.<wrap|clamp>.b32 $r, $r, $r, <#40|$r>
<add|min|max>.<s16x2|u16x2> $r, $r, $r
<min|max>.relu.<s16x2|s32> $r, $r, $r
dp4a.<s32|u32>.<s32|u32> $r, $r, ?r, ?r
dp2a.<lo|hi>.<s32|u32>.<s32|u32> $r, $r, ?r, ?r
cvt.<s32|u32>.<s16|u16> $r, $h
cvt.<s64|u64>.<s16|u16> $d, $h
cvt.<s64|u64>.<s32|u32> $d, $r
cvt.<s32|u32>.<s8|u8|s16|u16> $r, $r
cvt.<u16|sat.s16|sat.u16>.s32 $h, $r
cvt.<u32|sat.s32|sat.u32>.s64 $r, $d
mov.b32 $r, {$h, $h}
mov.b64 $d, {$r, $r}
mov.b32 {%h0, %h<1|2|3>}, $r
mov.b64 {%r0, %r<1|2|3>}, $d
setp.<eq|ne|lt|le|gt|ge>.<s16|u16> $p, $h, ?h
setp.<eq|ne|lt|le|gt|ge>.<s32|u32> $p, $r, ?r
setp.<eq|ne|lt|le|gt|ge>.<and|or|xor>.<s64|u64> $p, $d, ?d, $p
selp.b16 $h, ?h, ?h, $p
selp.b32 $r, ?r, ?r, $p
selp.b64 $d, ?d, ?d, $p
slct.s32.s32 $r, ?r, ?r, $r
add.cc.u32 $r, $r, ?r; addc.u32 $r, ?r, ?r
sub.cc.u32 $r, $r, ?r; subc.cc.u32 $r, $r, ?r; subc.u32 $r, ?r, ?r
mad.lo.cc.u32 $r, $r, ?r, ?r; madc.hi.u32 $r, $r, ?r, ?r
add.cc.u64 $d, $d, ?d; addc.u64 $d, $d, ?d
""".strip().splitlines()


class Kernel:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        # Few operations in one kernel meet each other more often.
        self.operations = self.dice.sample(OPERATIONS, self.dice.randint(6, 24))
        self.labels = 0

    def number(self, bits: int) -> int:
        edge = 1 << self.dice.choice([0, 1, 7, 8, 15, 16, bits - 1, bits - 1, bits])
        value = edge - self.dice.randint(0, 1)
        return (value if self.dice.random() < 0.6 else self.dice.getrandbits(bits)) % (1 << bits)

    def operand(self, match: re.Match[str]) -> str:
        form, kind = match[0][0], match[0][1]
        if form == "?" and self.dice.random() < 0.4:
            return str(self.number(BITS[kind]))
        return f"%{kind}{self.dice.randrange(REGISTERS[kind])}"

    def fill(self, pattern: str) -> str:
        text = re.sub(r"<(.*?)>", lambda match: self.dice.choice(match[1].split("|")), pattern)
        text = re.sub(r"#(\d+)", lambda match: str(self.dice.randrange(int(match[1]))), text)
        return re.sub(r"[$?][phrd]", self.operand, text)

    def statements(self, count: int, depth: int = 0) -> list[str]:
        lines: list[str] = []
        for _ in range(count):
            choice = self.dice.random()
            if choice < 0.08 and depth < 2:
                self.labels += 1
                label, counter = f"L{self.labels}", f"%i{depth}"
                body = self.statements(self.dice.randint(1, 8), depth + 1)
                if choice < 0.04:
                    lines += [self.fill(f"@<|!>$p bra {label};"), *body, f"{label}:"]
                    continue
                lines += [self.fill(f"and.b32 {counter}, ?r, 3;"), f"{label}:", *body]
                lines += [f"sub.s32 {counter}, {counter}, 1;", f"setp.ge.s32 %more, {counter}, 0;"]
                lines.append(f"@%more bra {label};")
                continue
            parts = self.fill(self.dice.choice(self.operations)).split("; ")
            guard = self.fill("@<|!>$p ") if choice > 0.9 and len(parts) == 1 else ""
            lines += [f"{guard}{part};" for part in parts]
        return lines

    def text(self) -> str:
        places, offset = [], 0
        for kind in "drh":
            for index in range(REGISTERS[kind]):
                places.append((BITS[kind], f"%{kind}{index}", offset))
                offset += max(BITS[kind] // 8, 4)
        lines = [f".reg .b{bits} %{kind}<{REGISTERS[kind]}>;" for kind, bits in BITS.items()]
        lines += [f".reg .pred %p<{REGISTERS['p']}>, %more;", ".reg .b32 %i<2>;"]
        lines += [".reg .b64 %in, %out;", "mov.u32 %i0, %tid.x;"]
        for index, pointer in enumerate(["%in", "%out"]):
            lines.append(f"ld.param.u64 {pointer}, [kernel_param_{index}];")
            lines.append(f"mad.wide.u32 {pointer}, %i0, {4 * WORDS}, {pointer};")
        lines += [f"ld.global.b{bits} {name}, [%in+{at}];" for bits, name, at in places]
        lines += [self.fill(f"setp.lt.s32 %p{index}, $r, $r;") for index in range(REGISTERS["p"])]
        lines += self.statements(self.dice.randint(40, 160))
        lines += [f"st.global.b{bits} [%out+{at}], {name};" for bits, name, at in places]
        head = ".version 8.0\n.target sm_90\n.address_size 64\n\n"
        entry = ".visible .entry kernel(.param .u64 kernel_param_0, .param .u64 kernel_param_1)"
        return head + entry + "\n{\n" + "".join(f"  {line}\n" for line in lines) + "  ret;\n}\n"

    def inputs(self) -> bytes:
        return b"".join(struct.pack("<I", self.number(32)) for _ in range(THREADS * WORDS))


def write_case(seed: int, folder: Path) -> None:
    kernel = Kernel(seed)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernel.ptx").write_text(kernel.text())
    (folder / "in.bin").write_bytes(kernel.inputs())
    (folder / "case.toml").write_text(
        f'source = "kernel.ptx"\n\n[launch]\ngrid = 1\nblock = {THREADS}\n\n[args]\n'
        'arg0 = { type = "uint32", file = "in.bin" }\n'
        f'arg1 = {{ type = "uint32", count = {THREADS * WORDS} }}\n'
    )


if __name__ == "__main__":
    write_case(int(sys.argv[1]), Path(sys.argv[2]))
