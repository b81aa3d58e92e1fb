/* The tables list what may run on the real processor, and all else is left to VEX:
 *
 *   - what the core or the levers must see: system calls, CPUID, RDTSC, RDRAND, PAUSE and the like;
 *   - x87 and MMX, and whatever uses GS, since the engine keeps its own state there;
 *   - what VEX does not know, such as AVX-512 and SHA, so that both engines refuse it alike.
 *
 * An opcode whose ModRM byte selects the operation is marked GROUP, and refined by refine_group. */
#include "util/decode_amd64.h"

enum {
    /* The mandatory prefixes with which an opcode is known: none, 66, F3 or F2. */
    NP = 1 << 0,
    P66 = 1 << 1,
    PF3 = 1 << 2,
    PF2 = 1 << 3,
    ANY = NP | P66 | PF3 | PF2,
    VEX_SHIFT = 4, /* the same four bits for the VEX encoding */

    MODRM = 1 << 8,
    IMM8 = 1 << 9,
    IMM16 = 1 << 10,
    IMMZ = 1 << 11,  /* 16 or 32 bits */
    IMMV = 1 << 12,  /* 16, 32 or 64 bits */
    MOFFS = 1 << 13, /* a 64-bit address */
    READS = 1 << 14,
    KILLS = 1 << 15,
    GROUP = 1 << 16,
    PUSHES = 1 << 17,
    ONLY_128 = 1 << 18, /* VEX does not know the 256-bit form */
    KILLS_BUT_CARRY = 1 << 19,
    SHIFTS = 1 << 20, /* kills the flags unless its immediate is 0 */
    KIND_SHIFT = 24,  /* 0 there stands for KIND_PLAIN */
};

#define IS(kind) ((UInt)KIND_##kind << KIND_SHIFT)
#define AVX(prefixes) ((prefixes) << VEX_SHIFT | MODRM)
#define SSE(prefixes) ((prefixes) | MODRM)
#define SSE_AVX(prefixes) ((prefixes) | AVX(prefixes))
#define ARITHMETIC(first, flags)                                                           \
    [(first)...(first) + 3] = ANY | MODRM | (flags), [(first) + 4] = ANY | IMM8 | (flags), \
                         [(first) + 5] = ANY | IMMZ | (flags)

/* clang-format off */
static const UInt one_byte[256] = {
    ARITHMETIC(0x00, KILLS), ARITHMETIC(0x08, KILLS),           /* add, or */
    ARITHMETIC(0x10, READS), ARITHMETIC(0x18, READS),           /* adc, sbb */
    ARITHMETIC(0x20, KILLS), ARITHMETIC(0x28, KILLS),           /* and, sub */
    ARITHMETIC(0x30, KILLS), ARITHMETIC(0x38, KILLS),           /* xor, cmp */
    [0x50 ... 0x57] = ANY | PUSHES,
    [0x58 ... 0x5f] = ANY,                                      /* pop */
    [0x63]          = ANY | MODRM,                              /* movsxd */
    [0x68]          = ANY | IMMZ | PUSHES,
    [0x69]          = ANY | MODRM | IMMZ | KILLS,               /* imul */
    [0x6a]          = ANY | IMM8 | PUSHES,
    [0x6b]          = ANY | MODRM | IMM8 | KILLS,               /* imul */
    [0x70 ... 0x7f] = ANY | IMM8 | READS | IS(BRANCH),
    [0x80]          = ANY | MODRM | IMM8 | GROUP,               /* arithmetic */
    [0x81]          = ANY | MODRM | IMMZ | GROUP,
    [0x83]          = ANY | MODRM | IMM8 | GROUP,
    [0x84 ... 0x85] = ANY | MODRM | KILLS,                      /* test */
    [0x86 ... 0x8b] = ANY | MODRM,                              /* xchg, mov */
    [0x8d]          = ANY | MODRM,                              /* lea */
    [0x8f]          = ANY | MODRM | GROUP,                      /* pop */
    [0x90]          = NP | P66,                                 /* nop, but not pause */
    [0x91 ... 0x99] = ANY,                                      /* xchg, sign extensions */
    [0x9e]          = ANY,                                      /* sahf */
    [0x9f]          = ANY | READS,                              /* lahf */
    [0xa0 ... 0xa3] = ANY | MOFFS,                              /* mov */
    [0xa4 ... 0xa5] = NP | P66 | PF3 | IS(REPEAT),              /* movs */
    [0xa6 ... 0xa7] = NP | P66 | KILLS,                         /* cmps */
    [0xa8]          = ANY | IMM8 | KILLS,                       /* test */
    [0xa9]          = ANY | IMMZ | KILLS,
    [0xaa ... 0xab] = NP | P66 | PF3 | IS(REPEAT),              /* stos */
    [0xac ... 0xad] = NP | P66,                                 /* lods */
    [0xae ... 0xaf] = NP | P66 | KILLS,                         /* scas */
    [0xb0 ... 0xb7] = ANY | IMM8,                               /* mov */
    [0xb8 ... 0xbf] = ANY | IMMV,
    [0xc0 ... 0xc1] = ANY | MODRM | IMM8 | GROUP,               /* shifts */
    [0xc2]          = ANY | IMM16 | IS(RETURN),
    [0xc3]          = ANY | IS(RETURN),
    [0xc6]          = ANY | MODRM | IMM8 | GROUP,               /* mov */
    [0xc7]          = ANY | MODRM | IMMZ | GROUP,
    [0xc9]          = ANY,                                      /* leave */
    [0xd0 ... 0xd3] = ANY | MODRM | GROUP,                      /* shifts */
    [0xe0 ... 0xe1] = NP | IMM8 | READS | IS(LOOP),
    [0xe2 ... 0xe3] = NP | IMM8 | IS(LOOP),
    [0xe8]          = ANY | IMMZ | IS(CALL),
    [0xe9]          = ANY | IMMZ | IS(JUMP),
    [0xeb]          = ANY | IMM8 | IS(JUMP),
    [0xf5]          = ANY | READS,                              /* cmc */
    [0xf6 ... 0xf7] = ANY | MODRM | GROUP,                      /* test, not, neg, mul, div */
    [0xf8 ... 0xf9] = ANY,                                      /* clc, stc */
    [0xfc ... 0xfd] = ANY,                                      /* cld, std */
    [0xfe ... 0xff] = ANY | MODRM | GROUP,                      /* inc, dec, call, jmp, push */
};

static const UInt after_0f[256] = {
    [0x0d]          = NP | MODRM,                               /* prefetchw */
    [0x10 ... 0x12] = SSE_AVX(ANY),                             /* moves */
    [0x13 ... 0x15] = SSE_AVX(NP | P66),
    [0x16]          = SSE_AVX(NP | P66 | PF3),
    [0x17]          = SSE_AVX(NP | P66),
    [0x18]          = NP | MODRM,                               /* prefetch */
    [0x1e]          = PF3 | MODRM,                              /* endbr64 */
    [0x1f]          = ANY | MODRM,                              /* nop */
    [0x28 ... 0x29] = SSE_AVX(NP | P66),                        /* aligned moves */
    [0x2a]          = SSE_AVX(PF3 | PF2),                       /* from an integer */
    [0x2b]          = SSE_AVX(NP | P66),                        /* movnt */
    [0x2c ... 0x2d] = SSE_AVX(PF3 | PF2),                       /* to an integer */
    [0x2e ... 0x2f] = SSE_AVX(NP | P66) | KILLS,                /* comis */
    [0x40 ... 0x4f] = ANY | MODRM | READS,                      /* cmov */
    [0x50]          = SSE_AVX(NP | P66),                        /* floating point */
    [0x51]          = SSE_AVX(ANY),
    [0x52 ... 0x53] = SSE_AVX(NP | PF3),
    [0x54 ... 0x57] = SSE_AVX(NP | P66),
    [0x58 ... 0x5a] = SSE_AVX(ANY),
    [0x5b]          = SSE_AVX(NP | P66 | PF3),
    [0x5c ... 0x5f] = SSE_AVX(ANY),
    [0x60 ... 0x6e] = SSE_AVX(P66),                             /* packed integers */
    [0x6f]          = SSE_AVX(P66 | PF3),
    [0x70]          = SSE_AVX(P66 | PF3 | PF2) | IMM8,
    [0x71 ... 0x73] = SSE_AVX(P66) | IMM8,
    [0x74 ... 0x76] = SSE_AVX(P66),
    [0x77]          = NP << VEX_SHIFT,                          /* vzeroupper */
    [0x7c ... 0x7d] = SSE_AVX(P66 | PF2),                       /* hadd, hsub */
    [0x7e ... 0x7f] = SSE_AVX(P66 | PF3),                       /* moves */
    [0x80 ... 0x8f] = ANY | IMMZ | READS | IS(BRANCH),
    [0x90 ... 0x9f] = ANY | MODRM | READS,                      /* setcc */
    [0xa3]          = ANY | MODRM,                              /* bt */
    [0xa4]          = ANY | MODRM | IMM8,                       /* shld */
    [0xa5]          = ANY | MODRM,
    [0xab]          = ANY | MODRM,                              /* bts */
    [0xac]          = ANY | MODRM | IMM8,                       /* shrd */
    [0xad]          = ANY | MODRM,
    [0xae]          = SSE_AVX(NP) | GROUP,                      /* fences, stmxcsr */
    [0xaf]          = ANY | MODRM | KILLS,                      /* imul */
    [0xb0 ... 0xb1] = ANY | MODRM | KILLS,                      /* cmpxchg */
    [0xb3]          = ANY | MODRM,                              /* btr */
    [0xb6 ... 0xb7] = ANY | MODRM,                              /* movzx */
    [0xb8]          = PF3 | MODRM | KILLS,                      /* popcnt */
    [0xba]          = ANY | MODRM | IMM8,                       /* bit tests */
    [0xbb]          = ANY | MODRM,                              /* btc */
    [0xbc ... 0xbd] = ANY | MODRM | KILLS,                      /* bit scans */
    [0xbe ... 0xbf] = ANY | MODRM,                              /* movsx */
    [0xc0 ... 0xc1] = ANY | MODRM | KILLS,                      /* xadd */
    [0xc2]          = SSE_AVX(ANY) | IMM8,                      /* cmpps */
    [0xc3]          = NP | MODRM,                               /* movnti */
    [0xc4 ... 0xc5] = SSE_AVX(P66) | IMM8,                      /* pinsrw, pextrw */
    [0xc6]          = SSE_AVX(NP | P66) | IMM8,                 /* shufps */
    [0xc7]          = NP | MODRM | GROUP,                       /* cmpxchg16b, but not rdrand */
    [0xc8 ... 0xcf] = ANY,                                      /* bswap */
    [0xd0]          = SSE_AVX(P66 | PF2),                       /* addsub */
    [0xd1 ... 0xe5] = SSE_AVX(P66),                             /* packed integers */
    [0xe6]          = SSE_AVX(P66 | PF3 | PF2),
    [0xe7 ... 0xef] = SSE_AVX(P66),
    [0xf0]          = SSE_AVX(PF2),
    [0xf1 ... 0xfe] = SSE_AVX(P66),
};

static const UInt after_0f38[256] = {
    [0x00 ... 0x0b] = SSE_AVX(P66),                             /* SSSE3 */
    [0x0c ... 0x0d] = AVX(P66),                                 /* vpermil */
    [0x0e ... 0x0f] = AVX(P66),                                 /* vtest */
    [0x10]          = SSE(P66),                                 /* blends */
    [0x13]          = AVX(P66),                                 /* vcvtph2ps */
    [0x14 ... 0x15] = SSE(P66),
    [0x16]          = AVX(P66),                                 /* vpermps */
    [0x17]          = SSE_AVX(P66),                             /* ptest */
    [0x18 ... 0x1a] = AVX(P66),                                 /* broadcasts */
    [0x1c ... 0x1e] = SSE_AVX(P66),                             /* pabs */
    [0x20 ... 0x25] = SSE_AVX(P66),                             /* SSE4 */
    [0x28 ... 0x2b] = SSE_AVX(P66),
    [0x2c ... 0x2f] = AVX(P66),                                 /* vmaskmov */
    [0x30 ... 0x35] = SSE_AVX(P66),
    [0x36]          = AVX(P66),                                 /* vpermd */
    [0x37 ... 0x41] = SSE_AVX(P66),
    [0x45 ... 0x47] = AVX(P66),                                 /* variable shifts */
    [0x58 ... 0x5a] = AVX(P66),                                 /* broadcasts */
    [0x78 ... 0x79] = AVX(P66),
    [0x8c]          = AVX(P66),                                 /* vpmaskmov */
    [0x8e]          = AVX(P66),
    [0x90 ... 0x93] = AVX(P66),                                 /* gathers */
    [0x96 ... 0x9f] = AVX(P66),                                 /* FMA */
    [0xa6 ... 0xaf] = AVX(P66),
    [0xb6 ... 0xbf] = AVX(P66),
    [0xdb ... 0xdf] = SSE_AVX(P66) | ONLY_128,                  /* AES */
    [0xf0 ... 0xf1] = SSE(NP | P66 | PF2),                      /* movbe, crc32 */
    [0xf2 ... 0xf3] = AVX(NP) | KILLS,                          /* BMI */
    [0xf5]          = AVX(NP | PF3 | PF2),
    [0xf6]          = P66 | PF3 | AVX(PF2) | READS,             /* adcx, adox, mulx */
    [0xf7]          = AVX(ANY),
};

/* All of these take an immediate byte. */
static const UInt after_0f3a[256] = {
    [0x00 ... 0x02] = AVX(P66),                                 /* permutations */
    [0x04 ... 0x06] = AVX(P66),
    [0x08 ... 0x0f] = SSE_AVX(P66),                             /* rounding, blends, palignr */
    [0x14 ... 0x17] = SSE_AVX(P66),                             /* extractions */
    [0x18 ... 0x19] = AVX(P66),
    [0x1d]          = AVX(P66),                                 /* vcvtps2ph */
    [0x20 ... 0x22] = SSE_AVX(P66),                             /* insertions */
    [0x38 ... 0x39] = AVX(P66),
    [0x40 ... 0x42] = SSE_AVX(P66),                             /* dot products, mpsadbw */
    [0x44]          = SSE_AVX(P66) | ONLY_128,                  /* pclmulqdq */
    [0x46]          = AVX(P66),                                 /* vperm2i128 */
    [0x4a ... 0x4c] = AVX(P66),                                 /* blends */
    [0x60 ... 0x63] = SSE_AVX(P66) | KILLS,                     /* string comparisons */
    [0xdf]          = SSE_AVX(P66),                             /* aeskeygenassist */
    [0xf0]          = AVX(PF2),                                 /* rorx */
};
/* clang-format on */

typedef struct {
    const UChar *code;
    UInt at, limit;
    UInt mandatory; /* one bit of ANY, shifted for the VEX encoding */
    Bool is_16_bit, has_short_addresses, has_segment, is_locked;
    Decoded out;
} Decoder;

enum { REX_W = 8 };

/* Past the limit it gives zeros, and the length is refused in the end. */
static inline UChar next_byte(Decoder *d)
{
    const UInt at = d->at++;
    return at < d->limit ? d->code[at] : 0;
}

/* Returns the first byte that is no prefix. GS is not taken for one, and so is unknown. */
static inline UChar read_prefixes(Decoder *d)
{
    for (;;) {
        const UChar byte = next_byte(d);
        if ((byte & 0xf0) == 0x40) {
            d->out.rex = byte & 15;
            d->out.rex_at = (UChar)(d->at - 1);
            continue;
        }
        switch (byte) {
        case 0x66:
            d->is_16_bit = True;
            d->mandatory = d->mandatory == NP ? P66 : d->mandatory;
            break;
        case 0xf2:
        case 0xf3:
            d->mandatory = byte == 0xf3 ? PF3 : PF2;
            break;
        case 0x67:
            d->has_short_addresses = True;
            break;
        case 0xf0:
            d->is_locked = True;
            break;
        case 0x64:
            d->out.uses_fs = d->has_segment = True;
            break;
        case 0x26:
        case 0x2e:
        case 0x36:
        case 0x3e:
            d->has_segment = True;
            break;
        default:
            return byte;
        }
        d->out.rex = 0; /* it counts only as the last prefix */
    }
}

/* `map` is 1 for 0F, 2 for 0F 38 and 3 for 0F 3A. */
static inline UInt look_up(Decoder *d, UInt map, UChar opcode)
{
    d->out.opcode = opcode;
    if (map == 3)
        return after_0f3a[opcode] | IMM8;
    return map == 2 ? after_0f38[opcode] : map == 1 ? after_0f[opcode] : 0;
}

static inline UInt read_vex_opcode(Decoder *d, Bool is_long)
{
    const UChar first = next_byte(d);
    d->out.is_vex_encoded = True;
    d->out.rex_at = (UChar)(d->at - 1);
    d->out.rex = (UChar)~first >> 5 & (is_long ? 7 : 4);
    const UChar last = is_long ? next_byte(d) : first;
    d->out.vex_register = (UChar)~last >> 3 & 15;
    d->mandatory = NP << (last & 3) << VEX_SHIFT;
    const UInt traits = look_up(d, is_long ? first & 31 : 1, next_byte(d));
    return (traits & ONLY_128) && (last & 4) ? 0 : traits;
}

static inline UInt read_opcode(Decoder *d, UChar first)
{
    if (first == 0xc4 || first == 0xc5)
        return read_vex_opcode(d, first == 0xc4);
    if (first != 0x0f)
        return one_byte[d->out.opcode = first];
    const UChar second = next_byte(d);
    if (second == 0x38 || second == 0x3a)
        return look_up(d, second == 0x38 ? 2 : 3, next_byte(d));
    return look_up(d, 1, second);
}

/* Returns the ModRM byte. */
static inline UChar read_operand(Decoder *d)
{
    d->out.modrm_at = (UChar)d->at;
    const UChar modrm = next_byte(d);
    const UInt mod = modrm >> 6;
    if (mod != 3) {
        const UInt base = (modrm & 7) == 4 ? next_byte(d) & 7 : modrm & 7;
        d->out.is_rip_relative = mod == 0 && (modrm & 7) == 5;
        d->at += mod == 1 ? 1 : mod == 2 || base == 5 ? 4 : 0;
    }
    d->out.operand_size = (UChar)(d->at - d->out.modrm_at);
    return modrm;
}

static UInt refine_0f_group(const Decoder *d, UInt traits, UChar modrm)
{
    const UInt operation = modrm >> 3 & 7;
    const Bool is_memory = modrm < 0xc0;
    if (d->out.opcode == 0xc7)
        return operation == 1 && is_memory ? traits : 0;
    if (is_memory)
        return operation == 3 ? traits | IS(STORE_MXCSR) : 0;
    return operation >= 5 && d->mandatory == NP ? traits : 0;
}

static UInt refine_group(UChar opcode, UInt traits, UChar modrm)
{
    const UInt operation = modrm >> 3 & 7;
    const Bool uses_carry = operation == 2 || operation == 3;
    switch (opcode) {
    case 0x80 ... 0x83:
        return traits | (uses_carry ? READS : KILLS);
    case 0xc0 ... 0xc1:
        return traits | (uses_carry ? READS : operation >= 4 ? SHIFTS : 0);
    case 0xd0 ... 0xd3:
        return traits | (uses_carry ? READS : operation >= 4 && opcode < 0xd2 ? KILLS : 0);
    case 0xf6 ... 0xf7:
        if (operation == 0)
            return traits | KILLS | (opcode == 0xf6 ? IMM8 : IMMZ);
        return operation == 1 ? 0 : traits | (operation >= 3 ? KILLS : 0);
    case 0xfe:
        return operation <= 1 ? traits | KILLS_BUT_CARRY : 0;
    case 0xff:
        if (operation == 2 || operation == 4)
            return traits | (operation == 2 ? IS(INDIRECT_CALL) : IS(INDIRECT_JUMP));
        return operation <= 1 ? traits | KILLS_BUT_CARRY : operation == 6 ? traits | PUSHES : 0;
    default: /* the other operations are XOP's and transactional memory's */
        return operation == 0 ? traits : 0;
    }
}

static inline void read_immediate(Decoder *d, UInt traits)
{
    const Bool is_64_bit = d->out.rex & REX_W;
    const UInt word = d->is_16_bit && !is_64_bit ? 2 : 4;
    const UInt size = traits & IMM8                                        ? 1
                      : traits & IMM16                                     ? 2
                      : (traits & MOFFS) || ((traits & IMMV) && is_64_bit) ? 8
                      : traits & (IMMZ | IMMV)                             ? word
                                                                           : 0;
    const UChar *const bytes = d->code + d->at;
    d->at += size;
    if (d->at > d->limit || size == 0)
        return;
    if (size == 1)
        d->out.immediate = (bytes[0] ^ 0x80) - 0x80; /* signed */
    else if (size == 2)
        d->out.immediate = bytes[0] | bytes[1] << 8;
    else
        __builtin_memcpy(&d->out.immediate, bytes, 4);
}

/* The rotations that begin a client request, which VEX takes as one instruction. */
static Bool is_client_request(const UChar *code, SizeT available)
{
    ULong start = 0;
    if (available >= sizeof start)
        __builtin_memcpy(&start, code, sizeof start);
    return start == 0x0dc7c14803c7c148ULL;
}

/* Prefixes that no compiler puts on such an instruction would each need a rule of their own. */
static inline InstructionKind kind_of(const Decoder *d, UInt traits)
{
    InstructionKind kind = traits >> KIND_SHIFT ? traits >> KIND_SHIFT : KIND_PLAIN;
    if (kind == KIND_REPEAT && d->mandatory != PF3)
        kind = KIND_PLAIN;
    if (d->has_short_addresses && (d->out.is_rip_relative || (traits & MOFFS)))
        return KIND_FOR_VEX;
    if (kind == KIND_PLAIN)
        return kind;
    /* The linker pads the calls for thread-local variables with prefixes that REX.W overrides. */
    const Bool is_odd =
        kind == KIND_REPEAT ? d->has_segment : d->is_16_bit && !(d->out.rex & REX_W);
    /* And it pads other calls with this one, which does nothing there. */
    const Bool is_short = d->has_short_addresses && kind != KIND_CALL;
    return is_odd || is_short || d->is_locked ? KIND_FOR_VEX : kind;
}

static inline FlagsUse flags_of(const Decoder *d, UInt traits)
{
    if (traits & READS)
        return FLAGS_READ;
    if ((traits & KILLS) || ((traits & SHIFTS) && (d->out.immediate & 31)))
        return FLAGS_KILLED;
    return traits & KILLS_BUT_CARRY ? FLAGS_ONLY_CARRY_PASSES : FLAGS_PASS;
}

Decoded decode(const UChar *code, SizeT available)
{
    Decoder d = {.code = code, .mandatory = NP};
    d.limit = available < MAX_INSTRUCTION_LENGTH ? (UInt)available : MAX_INSTRUCTION_LENGTH;
    const UChar first = read_prefixes(&d);
    UInt traits = read_opcode(&d, first);
    if (traits & MODRM) {
        const UChar modrm = read_operand(&d);
        if (traits & GROUP)
            traits = first == d.out.opcode ? refine_group(first, traits, modrm)
                                           : refine_0f_group(&d, traits, modrm);
    }
    read_immediate(&d, traits);
    if (!(traits & d.mandatory) || d.at > d.limit || is_client_request(code, available))
        return (Decoded){.kind = KIND_FOR_VEX};

    d.out.kind = kind_of(&d, traits);
    d.out.flags = flags_of(&d, traits);
    d.out.length = (UChar)d.at;
    d.out.is_push = (traits & PUSHES) != 0;
    return d.out;
}
