"""Random x86-64 programs that end by writing their registers and memory to standard error.

They use what compilers rarely do and an engine could get wrong: flags that are live across calls,
returns and indirect jumps, the red zone, odd prefixes, faults and signals in mid-block, and code
that changes itself. Flags are read only while all that a condition can test are defined.
"""

import random

# rsp is the stack, and r15 the base of `data`.
QUADS = "rax rcx rdx rbx rbp rsi rdi r8 r9 r10 r11 r12 r13 r14".split()
LONGS = "eax ecx edx ebx ebp esi edi r8d r9d r10d r11d r12d r13d r14d".split()
WORDS = "ax cx dx bx bp si di r8w r9w r10w r11w r12w r13w r14w".split()
BYTES = "al cl dl bl bpl sil dil r8b r9b r10b r11b r12b r13b r14b".split()
SIZES = {"q": QUADS, "l": LONGS, "w": WORDS, "b": BYTES}
CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split()
FUNCTIONS = 6

FRAME = """
    .macro system number, a=$0, b=$0, c=$0, d=$0
    mov $\\number, %eax; movq \\a, %rdi; movq \\b, %rsi; movq \\c, %rdx; movq \\d, %r10; syscall
    .endm
    .macro function name
    .type \\name, @function
    \\name:
    .endm

    {section}
    .globl _start
function _start
    lea stack_top(%rip), %rsp
    lea alternate(%rip), %r12; lea action(%rip), %r13; lea data(%rip), %r15
    system 131, %r12                    # sigaltstack
    .irp signal, 8, 10, 11
    system 13, $\\signal, %r13, $0, $8
    .endr
    system 158, $0x1002, %r15           # set FS
    system 39; mov %rax, pid(%rip)
{set_registers}
    cmp %rax, %rbx
    call f0
{store_registers}
    lea data(%rip), %r12
    system 1, $2, %r12, $(stack_top - data)
    system 60
    .size _start, . - _start

# Goes on at `resume`, and after a fault adds the interrupted registers to `seen`.
function handler
    cmp $10, %edi; je 1f
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
    mov 40 + 8 * \\n(%rdx), %rax; add %rax, seen + 8 * \\n(%rip)
    .endr
1:  mov resume(%rip), %rax; mov %rax, 168(%rdx)
    ret
    .size handler, . - handler
function restorer
    mov $15, %eax; syscall
    .size restorer, . - restorer

{functions}

    .data
    .balign 64
data:
    .quad {data}
repeats: .quad 0                        # string instructions that have repeated
seen: .zero 8 * 17
registers: .zero 8 * 16 + 32 * 16
    .zero 4096
stack_top:
resume: .quad 0
pid: .quad 0
action: .quad handler, 0x0c000004, restorer, 0
alternate: .quad signal_stack, 0, 65536
    .bss
signal_stack: .zero 65536
"""
REPEATS_AT = 8 * 128


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.choice = self.random.choice
        self.lines = []
        self.labels = 0
        self.flags_defined = True
        self.changes_code = self.random.random() < 0.3
        self.address = self.choice([0x400000, 0x400000, 0x80000000, 0x300000000])

    def put(self, *lines):
        self.lines += lines

    def label(self):
        self.labels += 1
        return f".L{self.labels}"

    def register(self, size="q"):
        return "%" + self.choice(SIZES[size])

    def memory(self):
        at = self.random.randrange(0, 960)
        red_zone = f"-{self.random.randrange(32, 129)}(%rsp)"
        return self.choice([f"data+{at}(%rip)", f"{at}(%r15)", f"%fs:{at}", red_zone])

    def operand(self, size="q"):
        return self.choice([self.register(size), self.register(size), self.memory()])

    def operands(self, size):
        number = f"${self.random.randrange(-128, 128)}"
        pairs = [(self.register(size), self.operand(size)), (self.memory(), self.register(size))]
        return ", ".join(self.choice(pairs + [(number, self.operand(size))]))

    def define_flags(self):
        if not self.flags_defined:
            self.arithmetic()

    # ---- Instructions ----

    def arithmetic(self):
        size = self.choice("qqlwb")
        self.put(f"{self.choice('add sub cmp and or xor test'.split())}{size} {self.operands(size)}")
        self.flags_defined = True

    def move(self):
        size = self.choice("qqlwb")
        a, b = self.register(), self.register()
        self.put(self.choice([
            f"mov{size} {self.operands(size)}", f"lea 5({a},{b},2), {self.register()}", f"not{size} {self.operand(size)}",
            f"movzbl {self.operand('b')}, {self.register('l')}", f"xchg {a}, {self.operand()}", f"bswap {a}",
            f"lea data(%rip), {a}", f"inc{size} {self.operand(size)}", f"lock dec{size} {self.memory()}",
            f"pushq {self.operand()}; popq {self.operand()}", f"movabs ${self.random.getrandbits(64)}, {a}",
        ]))

    def read_flags(self):
        self.define_flags()
        size, condition = self.choice("ql"), self.choice(CONDITIONS)
        self.put(self.choice([
            f"set{condition} {self.operand('b')}", f"cmov{condition} {self.operand(size)}, {self.register(size)}",
            f"adc{size} {self.operands(size)}", f"sbb{size} {self.operands(size)}", "cmc",
        ]))

    def spoil_flags(self):
        self.put(self.choice([
            f"imul {self.operand()}, {self.register()}", f"shlq $3, {self.operand()}", f"rorq %cl, {self.operand()}",
            f"mulq {self.operand()}", f"andn {self.memory()}, {self.register()}, {self.register()}",
            f"mulx {self.memory()}, %rsi, %rdi; shr $1, %rsi",
        ]))
        self.flags_defined = False

    def vector(self):
        a, b, c = (self.random.randrange(16) for _ in range(3))
        self.put(self.choice([
            f"vpaddq {self.memory()}, %ymm{a}, %ymm{b}", f"vmovdqu %ymm{a}, {self.memory()}", "vzeroupper",
            f"movdqu {self.memory()}, %xmm{a}", f"pxor %xmm{a}, %xmm{b}", f"movq {self.register()}, %xmm{a}",
            f"vpshufd $27, {self.memory()}, %ymm{a}", f"vpshufb %ymm{a}, %ymm{b}, %ymm{c}", f"stmxcsr {self.memory()}",
        ]))

    def odd_prefixes(self):
        self.put(self.choice([
            "endbr64", ".byte 0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0", ".byte 0x66, 0x90",
            f"lea 7({self.register('l')},{self.register('l')}), {self.register('l')}", ".byte 0x40; mov %eax, %ecx",
            ".byte 0x49, 0x8b, 0x35; .long data + 8 - . - 4",  # REX.B means nothing beside RIP
            "bnd jmp 1f; 1:", ".byte 0x3e; jo 1f; 1:",
        ]))

    def for_vex(self):
        self.put(self.choice([
            f"fildl {self.memory()}; fistpq {self.memory()}", "pause",
            f"movq {self.memory()}, %mm0; paddq %mm0, %mm0; movq %mm0, {self.register()}; emms",
        ]))

    def string(self):
        count = self.choice([0, 1, 5, 20])
        backwards = self.random.random() < 0.3
        self.put(f"lea {self.random.randrange(200, 400)}(%r15), %rsi; lea 600(%r15), %rdi; mov ${count}, %ecx")
        self.put("std" if backwards else "", f"rep {self.choice(['movsb', 'stosq', 'movsw'])}", "cld")
        if count:
            self.put("mov repeats(%rip), %rcx; lea 1(%rcx), %rcx; mov %rcx, repeats(%rip)")

    def fault(self):
        after, register = self.label(), self.register()
        self.put(f"lea {after}(%rip), {register}; mov {register}, resume(%rip)")
        kind = self.choice(["load", "store", "divide", "jump", "call", "signal"])
        if kind == "signal":
            self.put("system 62, pid(%rip), $10", f"{after}: xor %r11d, %r11d; mov $0, %ecx; mov $0, %edi")
            self.flags_defined = True
            return
        self.simple()
        self.put({
            "load": f"add 16, {register}", "store": f"mov {register}, 24", "jump": "jmp *32", "call": "call *40",
            "divide": "mov $0, %ecx; div %rcx",
        }[kind], "not %rbx", f"{after}:")
        self.flags_defined &= kind not in ("divide", "load")

    def change_code(self):
        if self.changes_code:
            instruction = self.label()
            self.put(f"mov {self.register('l')}, {instruction} - 4(%rip); lea 1f(%rip), %rax; jmp *%rax; 1:")
            self.put(f"mov $1, {self.register('l')}; {instruction}:")

    def simple(self):
        kinds = [self.arithmetic, self.move, self.read_flags, self.spoil_flags, self.vector, self.odd_prefixes]
        self.random.choices(kinds, [4, 6, 4, 1, 2, 1])[0]()

    # ---- Control flow: the flags are defined wherever paths meet ----

    def branch(self, function, depth):
        skip = self.label()
        self.define_flags()
        self.put(self.choice([f"j{self.choice(CONDITIONS)} {skip}"] * 4 + [f"jrcxz 1f; jmp {skip}; 1:", f"loope 1f; jmp {skip}; 1:"]))
        self.body(function, depth + 1)
        self.put(f"{skip}:")

    def loop(self, function, depth):
        top = self.label()
        self.define_flags()
        self.put(f"lea -128(%rsp), %rsp; pushq ${self.random.randrange(2, 4)}", f"{top}:")
        self.body(function, depth + 1)
        self.put(self.choice([
            f"decq (%rsp); jnz {top}",
            f"mov (%rsp), %rcx; lea -1(%rcx), %rcx; mov %rcx, (%rsp); jrcxz 1f; jmp {top}; 1:",
        ]), "lea 136(%rsp), %rsp")

    def switch(self, function, depth):
        table, cases = self.label(), [self.label(), self.label()]
        self.define_flags()
        self.put(f".pushsection .data; {table}: .quad {cases[0]}, {cases[1]}; .popsection")
        self.put(self.choice([
            f"set{self.choice(CONDITIONS)} %al; movzbl %al, %eax; lea {table}(%rip), %rcx; notrack jmp *(%rcx,%rax,8)",
            f"jmp *{table}(%rip)", f"lea {cases[1]}(%rip), %r11; jmp *%r11", f"pushq {table}(%rip); ret",
        ]), f"{cases[0]}:")
        self.body(function, depth + 1)
        self.put(f"{cases[1]}:")

    def call(self, function, _depth):
        if function + 1 == FUNCTIONS:
            return
        callee = f"f{self.random.randrange(function + 1, FUNCTIONS)}"
        self.define_flags()
        self.put(self.choice([
            f"call {callee}", f"call {callee}", f"bnd call {callee}", f"call *to_{callee}(%rip)",
            f"lea {callee}(%rip), %rcx; call *%rcx", f"push %rax; push %rbx; call popping_{callee}",
            f"call 1f; 1: pop {self.register()}",
        ]))

    def body(self, function, depth):
        others = [self.for_vex, self.string, self.fault, self.change_code]
        for _ in range(self.choice([0, 1, 2, 4, 8]) if depth else self.choice([10, 20, 70])):
            luck = self.random.random()
            if luck < 0.2 and depth < 2:
                self.choice([self.branch, self.branch, self.loop, self.switch])(function, depth)
            elif luck < 0.23:
                self.call(function, depth)
            elif luck < 0.3:
                self.choice(others)()
            else:
                self.simple()
        self.define_flags()

    def function(self, number):
        self.put(f"function popping_f{number}", f"call f{number}; ret $16", f".size popping_f{number}, . - popping_f{number}")
        self.put(f".pushsection .data; to_f{number}: .quad f{number}; .popsection", f"function f{number}")
        self.body(number, 0)
        ends = ["ret", "rep ret"]
        if number + 1 < FUNCTIONS:
            callee = f"f{number + 1}"
            ends += [f"jmp {callee}", f"jmp *to_{callee}(%rip)", f"j{self.choice(CONDITIONS)} {callee}; ret"]
        self.put(self.choice(ends), f".size f{number}, . - f{number}")

    def program(self):
        for number in range(FUNCTIONS):
            self.function(number)
        bits = self.random.getrandbits
        stores = [f"mov %{name}, registers + {8 * n}(%rip)" for n, name in enumerate(QUADS)]
        stores += [f"vmovdqu %ymm{n}, registers + {128 + 32 * n}(%rip)" for n in range(16)]
        return FRAME.format(
            section='.section .code, "awx"' if self.changes_code else ".text",
            set_registers="\n".join(f"movabs ${bits(64)}, %{name}" for name in QUADS),
            store_registers="\n".join(stores),
            functions="\n".join(self.lines),
            data=", ".join(str(bits(64)) for _ in range(REPEATS_AT // 8)),
        )
