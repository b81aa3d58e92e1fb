#include "profile/disassembly.h"

#include "profile/code.h"

#include <capstone/capstone.h>
#include <ctype.h>
#include <stdlib.h>

struct Disassembler {
    const Profile *profile;
    csh capstone;
    cs_arch architecture;
    cs_insn *decoded;
    Groups blocks, calls; /* by function; the calls by address */
    Interner strings;
};

static int compare_calls(const void *left, const void *right, void *context)
{
    const CallInstruction *const calls = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (calls[a].address != calls[b].address)
        return COMPARE(calls[a].address, calls[b].address);
    return calls[a].calls != calls[b].calls ? COMPARE(calls[b].calls, calls[a].calls)
                                            : COMPARE(a, b);
}

Disassembler *disassembler_open(const Profile *profile, Error *error)
{
    const char *const path = profile->parts.items[0].path;
    const char *const core = profile_note(profile, NOTE_VALGRIND);
    const bool is_x86 = core && ends_with(core, " amd64-linux");
    if (!profile->blocks.count) {
        error_no_blocks(error, profile);
        return NULL;
    }
    if (!is_x86 && !(core && ends_with(core, " arm64-linux"))) {
        error_set(error, "%s is of neither x86-64 nor arm64, so it cannot be disassembled", path);
        return NULL;
    }
    Disassembler opened = {profile, .architecture = is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64};
    const cs_err status =
        cs_open(opened.architecture, is_x86 ? CS_MODE_64 : CS_MODE_ARM, &opened.capstone);
    if (status != CS_ERR_OK) {
        error_set(error, "cannot start Capstone: %s", cs_strerror(status));
        return NULL;
    }
    cs_option(opened.capstone, CS_OPT_DETAIL, CS_OPT_ON);
    if (!(opened.decoded = cs_malloc(opened.capstone)))
        mem_exhausted();
    opened.blocks = GROUPS_BY(&profile->blocks, function, profile->functions.count);
    opened.calls = GROUPS_BY(&profile->call_instructions, caller, profile->functions.count);
    return memcpy(mem_alloc(1, sizeof opened), &opened, sizeof opened);
}

void disassembler_close(Disassembler *disassembler)
{
    if (!disassembler)
        return;
    cs_free(disassembler->decoded, 1);
    cs_close(&disassembler->capstone);
    groups_free(&disassembler->blocks);
    groups_free(&disassembler->calls);
    interner_free(&disassembler->strings);
    free(disassembler);
}

/* Of the instruction just decoded, as are the next two. */
static uint64_t direct_target(const Disassembler *disassembler)
{
    const cs_insn *const decoded = disassembler->decoded;
    if (!cs_insn_group(disassembler->capstone, decoded, CS_GRP_JUMP) &&
        !cs_insn_group(disassembler->capstone, decoded, CS_GRP_BRANCH_RELATIVE))
        return 0;
    if (disassembler->architecture == CS_ARCH_X86) {
        const cs_x86_op *const operand = decoded->detail->x86.operands;
        return operand->type == X86_OP_IMM ? (uint64_t)operand->imm : 0;
    }
    const cs_arm64 *const arm = &decoded->detail->arm64;
    const cs_arm64_op *const last = &arm->operands[arm->op_count ? arm->op_count - 1 : 0];
    return last->type == ARM64_OP_IMM ? (uint64_t)last->imm : 0;
}

static bool is_conditional_jump(const Disassembler *disassembler)
{
    const char *const mnemonic = disassembler->decoded->mnemonic;
    return disassembler->architecture == CS_ARCH_X86
               ? *mnemonic == 'j' && disassembler->decoded->id != X86_INS_JMP
               : starts_with(mnemonic, "b.");
}

/* Keeps the operands' punctuation, and their numbers unless those place something. */
static const char *shape_of(Disassembler *disassembler, bool has_target)
{
    static const char *const placing[] = {"rip", "sp", "x29"};
    const cs_insn *const decoded = disassembler->decoded;
    bool keeps_numbers = !has_target && !starts_with(decoded->mnemonic, "adr");
    for (size_t i = 0; i < COUNT_OF(placing); i++)
        keeps_numbers &= !strstr(decoded->op_str, placing[i]);
    char shape[sizeof decoded->mnemonic + sizeof decoded->op_str];
    char *end = stpcpy(shape, is_conditional_jump(disassembler) ? "branch" : decoded->mnemonic);
    *end++ = ' ';
    for (const char *at = decoded->op_str; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]))
            length++;
        if (!length && (*at == ',' || *at == '['))
            *end++ = *at;
        else if (is_digit(*at) && keeps_numbers)
            end = mempcpy(end, at, length);
        at += length ? length : 1;
    }
    return intern(&disassembler->strings, shape, (size_t)(end - shape));
}

/* Writes the name of what the instruction called most, if it called anything. */
static void write_callee(FILE *out, const Disassembler *disassembler, FunctionId function,
                         uint64_t address)
{
    const CallInstruction *const calls = disassembler->profile->call_instructions.items;
    const uint32_t *const ids = disassembler->calls.items + disassembler->calls.first[function];
    const size_t count = group_size(&disassembler->calls, function);
    size_t first, end;
    BINARY_SEARCH(first, count, calls[ids[first]].address < address);
    BINARY_SEARCH(end, count, calls[ids[end]].address <= address);
    if (first == end)
        return;
    fprintf(out, " <%s", disassembler->profile->functions.items[calls[ids[first]].callee].name);
    if (end - first > 1)
        fprintf(out, " and %zu more", end - first - 1);
    putc('>', out);
}

/* What Capstone does not know, or Valgrind takes for one instruction, is shown as bytes. */
static Decoded decode(Disassembler *disassembler, const Block *block,
                      const Instruction *instruction)
{
    uint8_t bytes[LONGEST_INSTRUCTION];
    const char *const hex = instruction->bytes;
    size_t left = strlen(hex) / 2;
    for (size_t i = 0; i < left; i++)
        bytes[i] = (uint8_t)(length_of_digit(hex[2 * i]) << 4 | length_of_digit(hex[2 * i + 1]));
    const uint8_t *next = bytes;
    uint64_t address = instruction->place.address;
    cs_insn *const decoded = disassembler->decoded;
    Decoded result = {instruction, block, .shape = hex};
    Text text;
    FILE *const out = text_open(&text);
    if (cs_disasm_iter(disassembler->capstone, &next, &left, &address, decoded) && !left) {
        fprintf(out, "%s%s%s", decoded->mnemonic, *decoded->op_str ? " " : "", decoded->op_str);
        result.target = direct_target(disassembler);
        result.shape = shape_of(disassembler, result.target != 0);
    } else {
        fprintf(out, "(bytes %s)", hex);
    }
    write_callee(out, disassembler, block->function, instruction->place.address);
    char *const written = text_close(&text);
    result.text = intern_string(&disassembler->strings, written);
    free(written);
    return result;
}

static bool explain_absence(const Profile *profile, const Function *function, Error *error)
{
    const char *const build_id = profile_build_id(profile, function->object);
    error_set(error, "%s does not hold the code of %s, and ", profile->parts.items[0].path,
              function->name);
    if (*function->object == '[' || name_is_unknown(function->object))
        return error_append(error, "that was made at run time");
    if (!build_id)
        return error_append(error, "it is of several builds of %s", function->object);
    return error_append(error,
                        *build_id ? "%s has been rebuilt or removed since. Run a copy of each "
                                    "build, or use `irgrind bench`, which keeps the code"
                                  : "%s has no build id to show that it is the same. Link it with "
                                    "--build-id, or use `irgrind bench`, which keeps the code",
                        function->object);
}

static int by_address(const void *left, const void *right)
{
    const Decoded *const a = left, *const b = right;
    if (a->instruction->object != b->instruction->object)
        return strcmp(a->instruction->object, b->instruction->object);
    const int order = COMPARE(a->block->place.address, b->block->place.address);
    if (order || a->block != b->block)
        return order ? order : COMPARE(a->block, b->block);
    return COMPARE(a->instruction->place.address, b->instruction->place.address);
}

bool disassemble(Disassembly *disassembly, Disassembler *disassembler, FunctionId function,
                 Error *error)
{
    const Profile *const profile = disassembler->profile;
    Instructions instructions = {0};
    /* Where builds were merged, an address may be of either. */
    bool ok = !group_size(&disassembler->blocks, function) ||
              profile_build_id(profile, profile->functions.items[function].object) != NULL;
    group_sort(&disassembler->calls, function, compare_calls, profile->call_instructions.items);
    GROUP_EACH (id, &disassembler->blocks, function) {
        const Block *const block = &profile->blocks.items[*id];
        ok &= block_instructions(&instructions, profile, block);
        VEC_EACH (instruction, &instructions)
            VEC_PUSH(disassembly, decode(disassembler, block, *instruction));
    }
    free(instructions.items);
    VEC_SORT(disassembly, by_address);
    return ok || explain_absence(profile, &profile->functions.items[function], error);
}
