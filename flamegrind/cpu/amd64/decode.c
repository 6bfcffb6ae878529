/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An instruction is read in the order of its bytes. This is `add r11, fs:[rax + 8 * r10]`:
 *
 *     prefixes   REX or VEX   escape   opcode   ModRM   SIB   displacement   immediate
 *     64         4e                    03       1c      d0
 *
 * What comes before the opcode, and a look at the byte after it, choose one of the opcode's forms
 * (decode_forms.h). The form says which of the other parts follow, and what they mean. */
#include "cpu/amd64/decode_forms.h"

typedef struct Decoder {
    Instruction out;
    const uint8_t *code;
    unsigned at, limit; /* Past the limit, bytes read as 0, and the result is thrown away. */
    bool has_lock, has_66, has_rex;
    uint32_t selector, encoding; /* one of ANY_PREFIX, and one of ANY_ENCODING */
    unsigned vvvv;
    bool rm_is_memory;
} Decoder;

static uint8_t peek(const Decoder *decoder) {
    return decoder->at < decoder->limit ? decoder->code[decoder->at] : 0;
}

static uint8_t take(Decoder *decoder) {
    uint8_t byte = peek(decoder);
    decoder->at++;
    return byte;
}

static int32_t take_32(Decoder *decoder) {
    uint32_t value = 0;
    if (decoder->at + sizeof value <= decoder->limit)
        __builtin_memcpy(&value, decoder->code + decoder->at, sizeof value);
    decoder->at += sizeof value;
    return (int32_t)value;
}

/* False if a different prefix of the same group came before. */
static bool set_once(uint8_t *group, uint8_t prefix) {
    bool agrees = *group == 0 || *group == prefix;
    *group = prefix;
    return agrees;
}

static bool read_prefixes(Decoder *decoder) {
    Instruction *out = &decoder->out;
    for (uint8_t rex = 0;; decoder->at++) {
        uint8_t byte = peek(decoder);
        if ((byte & 0xf0) == 0x40) {
            rex = byte;
            continue;
        }
        switch (byte) {
        case 0x26:
        case 0x2e:
        case 0x36:
        case 0x3e: /* the other segments, which now serve as hints and padding */
            break;
        case 0x64:
        case 0x65:
            if (!set_once(&out->segment, byte)) return false;
            break;
        case 0x66:
            decoder->has_66 = true;
            break;
        case 0x67:
            out->has_short_address = true;
            break;
        case 0xf0:
            decoder->has_lock = true;
            break;
        case 0xf2:
        case 0xf3:
            if (!set_once(&out->repeat, byte)) return false;
            break;
        default:
            decoder->has_rex = rex != 0;
            out->rex = rex & 0xf;
            if (rex) out->extension_at = decoder->at - 1;
            return true;
        }
        rex = 0; /* REX counts only as the last prefix */
    }
}

/* c5 [R vvvv L pp], or c4 [R X B map] [W vvvv L pp]. R, X, B and vvvv are inverted. */
static bool read_vex(Decoder *decoder, bool has_three_bytes) {
    Instruction *out = &decoder->out;
    if (decoder->has_66 || decoder->has_rex || out->repeat) return false;
    uint8_t byte = take(decoder);
    out->is_vex = true;
    out->rex = (byte ^ 0xff) >> 5;
    if (has_three_bytes) {
        out->extension_at = decoder->at - 1;
        out->map = byte & 0x1f;
        byte = take(decoder);
        if (byte & 0x80) out->rex |= REX_W;
    } else {
        out->rex &= REX_R;
        out->map = 1;
    }
    decoder->vvvv = (byte ^ 0xff) >> 3 & 0xf;
    decoder->encoding = byte & 4 ? VEX256 : VEX128;
    decoder->selector = NP << (byte & 3);
    out->opcode = take(decoder);
    return out->map >= 1 && out->map <= 3;
}

static bool read_opcode(Decoder *decoder) {
    Instruction *out = &decoder->out;
    uint8_t byte = take(decoder);
    if (byte == 0xc4 || byte == 0xc5) return read_vex(decoder, byte == 0xc4);
    if (byte == 0x0f) {
        byte = take(decoder);
        out->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
        if (out->map > 1) byte = take(decoder);
    }
    out->opcode = byte;
    decoder->encoding = LEGACY;
    if (out->repeat)
        decoder->selector = out->repeat == 0xf3 ? PF3 : PF2;
    else
        decoder->selector = decoder->has_66 ? P66 : NP;
    return true;
}

static const Form *choose_form(const Decoder *decoder) {
    static const Form *const *const maps[] = {amd64_map_one_byte, amd64_map_0f, amd64_map_0f38,
                                              amd64_map_0f3a};
    const Instruction *out = &decoder->out;
    const Form *form = maps[out->map][out->opcode];
    if (!form) return NULL;
    uint8_t modrm = peek(decoder); /* If there is none, no form asks about it. */
    uint32_t facts = decoder->selector | decoder->encoding | (out->rex & REX_W ? W1 : W0) |
                     (out->rex & REX_B ? B1 : B0) | DIGIT(0) << (modrm >> 3 & 7) |
                     (modrm < 0xc0 ? MEMORY : RM(0) << (modrm & 7));
    while (form->refuses & facts) form++;
    return form->ends_list ? NULL : form;
}

/* The register number that three bits and one of REX's make. */
static unsigned extended(const Decoder *decoder, unsigned field, unsigned rex_bit) {
    return (field & 7) | (decoder->out.rex & rex_bit ? 8 : 0);
}

static void use(Decoder *decoder, unsigned number, bool is_byte, bool reads, bool writes) {
    if (is_byte && !decoder->has_rex) number &= 3; /* 4 to 7 are then ah, ch, dh and bh */
    decoder->out.reads |= reads << number;
    decoder->out.writes |= writes << number;
}

static bool read_address(Decoder *decoder, uint8_t modrm, bool is_gather) {
    enum { SIB_FOLLOWS = 4, NO_INDEX = 4, NO_BASE = 5 };
    Instruction *out = &decoder->out;
    unsigned mode = modrm >> 6, base = modrm & 7;
    bool has_sib = base == SIB_FOLLOWS;
    if (has_sib) {
        uint8_t sib = take(decoder);
        unsigned index = extended(decoder, sib >> 3, REX_X);
        base = sib & 7;
        if (is_gather) { /* its three vector registers must differ */
            unsigned target = extended(decoder, modrm >> 3, REX_R), mask = decoder->vvvv;
            if (index == target || index == mask || target == mask) return false;
        } else if (index != NO_INDEX) {
            out->reads |= 1 << index;
        }
    } else if (is_gather) {
        return false;
    }
    if (mode != 0 || base != NO_BASE) {
        out->reads |= 1 << extended(decoder, base, REX_B);
        decoder->at += mode == 2 ? 4 : mode;
    } else if (has_sib) {
        decoder->at += 4;
    } else {
        out->is_ip_relative = true;
        out->displacement = take_32(decoder);
    }
    return true;
}

static bool read_operands(Decoder *decoder, uint32_t traits) {
    Instruction *out = &decoder->out;
    if (traits & (LOW_IN | LOW_OUT))
        use(decoder, extended(decoder, out->opcode, REX_B), traits & BYTES, traits & LOW_IN,
            traits & LOW_OUT);
    if (traits & (VVVV_IN | VVVV_OUT))
        use(decoder, decoder->vvvv, false, traits & VVVV_IN, traits & VVVV_OUT);
    else if (decoder->vvvv && !(traits & VVVV))
        return false;
    if (!(traits & HAS_MODRM)) return true;

    out->modrm_at = decoder->at;
    uint8_t modrm = take(decoder);
    use(decoder, extended(decoder, modrm >> 3, REX_R), traits & BYTES, traits & REG_IN,
        traits & REG_OUT);
    decoder->rm_is_memory = modrm < 0xc0;
    if (decoder->rm_is_memory) return read_address(decoder, modrm, traits & GATHER);
    use(decoder, extended(decoder, modrm, REX_B), traits & (BYTES | RM_BYTE), traits & RM_IN,
        traits & RM_OUT);
    return true;
}

/* In bytes, for an instruction whose prefixes choose it. */
static unsigned operand_size(const Decoder *decoder, uint32_t traits) {
    if (traits & BYTES) return 1;
    if (decoder->out.rex & REX_W) return 8;
    return decoder->has_66 && !(traits & WHOLE) ? 2 : 4;
}

/* Which of the flags that a shift by 1 sets are certain to be set by this count. */
static uint16_t set_by_count(uint8_t count, unsigned size) {
    count &= size == 8 ? 63 : 31;
    if (count == 0 || count >= 8 * size) return 0;
    return count == 1 ? ALL_FLAGS : ALL_FLAGS & ~OF;
}

static void read_immediate(Decoder *decoder, uint32_t traits, unsigned size) {
    Instruction *out = &decoder->out;
    if (traits & COUNTED) out->flags_set &= set_by_count(peek(decoder), size);
    if (traits & IMM8) decoder->at += 1;
    if (traits & IMM16) decoder->at += 2;
    if (traits & IMM32) decoder->at += size == 2 ? 2 : 4;
    if (traits & IMM64) decoder->at += size;
    if (traits & ABSOLUTE) decoder->at += out->has_short_address ? 4 : 8;
    if (traits & REL8) out->displacement = (take(decoder) ^ 0x80) - 0x80;
    if (traits & REL32) out->displacement = take_32(decoder);
}

static void note_effects(Decoder *decoder, const Form *form, unsigned size) {
    /* Conditions come in pairs: o, b, z, be, s, p, l, le, each followed by its opposite. */
    static const uint16_t tested[] = {OF, CF, ZF, CF | ZF, SF, PF, SF | OF, ZF | SF | OF};
    Instruction *out = &decoder->out;
    out->kind = form->kind ? form->kind : INSTRUCTION_PLAIN;
    out->reads |= form->reads;
    out->writes |= form->writes;
    out->flags_read = form->tests;
    out->flags_set = form->sets;
    out->cannot_fault = form->traits & SAFE && (!decoder->rm_is_memory || form->traits & NO_ACCESS);
    if (size < 4) out->reads |= out->writes;
    if (form->traits & CONDITIONAL) {
        out->condition = out->opcode & 0xf;
        out->flags_read = tested[out->condition / 2];
    }
    if (form->traits & STRING && out->repeat) {
        out->kind = INSTRUCTION_REPEAT;
        out->writes |= RCX;
        out->reads |= out->writes;
        out->flags_set = 0;
    }
}

static bool prefixes_fit(const Decoder *decoder, uint32_t traits, unsigned size) {
    const Instruction *out = &decoder->out;
    if (decoder->has_lock && !(traits & LOCKABLE && decoder->rm_is_memory)) return false;
    bool counts_in_rcx = out->kind == INSTRUCTION_LOOP || out->kind == INSTRUCTION_REPEAT;
    if (out->has_short_address && (counts_in_rcx || out->is_ip_relative)) return false;
    /* Processors disagree about transfers of 16 bits. */
    bool transfers = out->kind >= INSTRUCTION_BRANCH && out->kind <= INSTRUCTION_RETURN;
    return !(transfers && size == 2);
}

static bool read_instruction(Decoder *decoder) {
    if (!read_prefixes(decoder) || !read_opcode(decoder)) return false;
    const Form *form = choose_form(decoder);
    if (!form || !read_operands(decoder, form->traits)) return false;
    unsigned size = operand_size(decoder, form->traits);
    note_effects(decoder, form, size);
    read_immediate(decoder, form->traits, size);
    decoder->out.length = decoder->at;
    return decoder->at <= decoder->limit && prefixes_fit(decoder, form->traits, size);
}

Instruction amd64_decode(const uint8_t *code, size_t available) {
    const Instruction unknown = {.extension_at = NOWHERE, .modrm_at = NOWHERE};
    Decoder decoder = {
        .out = unknown,
        .code = code,
        .limit = available < LONGEST_INSTRUCTION ? available : LONGEST_INSTRUCTION,
    };
    return read_instruction(&decoder) ? decoder.out : unknown;
}
