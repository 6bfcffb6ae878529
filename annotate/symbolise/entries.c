/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/entries.h"

#include "model/limits.h"
#include "util/text.h"

#include <dwarf.h>

enum { LONGEST_CHAIN = 16 };

Dwarf_Die entry_declaration(Dwarf_Die *entry) {
    Dwarf_Die found = *entry, next;
    Dwarf_Attribute link;
    for (int i = 0; i < LONGEST_CHAIN; i++) {
        if (!dwarf_attr(&found, DW_AT_abstract_origin, &link) &&
            !dwarf_attr(&found, DW_AT_specification, &link))
            break;
        if (!dwarf_formref_die(&link, &next)) break;
        found = next;
    }
    return found;
}

static const char *string_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

const char *entry_symbol(Dwarf_Die *entry) {
    const char *symbol = string_of(entry, DW_AT_linkage_name);
    return symbol ? symbol : string_of(entry, DW_AT_MIPS_linkage_name);
}

bool entry_has_symbol(Dwarf_Die *entry, const char *symbol) {
    const char *own = entry_symbol(entry);
    if (!own) own = dwarf_diename(entry);
    return own && starts_with(symbol, own) && strchr(".@", symbol[strlen(own)]);
}

/* 0 where the entry lacks it. */
static uint64_t address_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Addr address;
    return dwarf_formaddr(dwarf_attr(entry, name, &attribute), &address) ? 0 : address;
}

/* A call site gives the address after its instruction or, for a tail call, that of the instruction.
 */
static bool is_call_at(Dwarf_Die *site, uint64_t address) {
    enum { DIRECT_CALL_SIZE = 5 };
    uint64_t after = address_of(site, DW_AT_call_return_pc) + address_of(site, DW_AT_low_pc);
    if (after) return after - address - 1 < DIRECT_CALL_SIZE;
    return address == address_of(site, DW_AT_call_pc);
}

static bool find_origin(Dwarf_Die *parent, uint64_t address, Dwarf_Die *origin, int depth) {
    Dwarf_Die entry;
    Dwarf_Attribute link;
    if (depth >= LIMIT_INLINE_DEPTH || dwarf_child(parent, &entry) != 0) return false;
    do {
        int tag = dwarf_tag(&entry);
        if ((tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) && is_call_at(&entry, address))
            return (dwarf_attr(&entry, DW_AT_call_origin, &link) ||
                    dwarf_attr(&entry, DW_AT_abstract_origin, &link)) &&
                   dwarf_formref_die(&link, origin);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            find_origin(&entry, address, origin, depth + 1))
            return true;
    } while (dwarf_siblingof(&entry, &entry) == 0);
    return false;
}

bool entry_call_origin(Dwarf_Die *function, uint64_t address, Dwarf_Die *origin) {
    return find_origin(function, address, origin, 0);
}

static int language_code(Dwarf_Die *entry) {
    Dwarf_Die unit;
    return dwarf_diecu(entry, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
}

Language entry_language(Dwarf_Die *entry) {
    int code = language_code(entry);
    if (code == DW_LANG_Rust) return LANGUAGE_RUST;
    return code == DW_LANG_Go ? LANGUAGE_GO : LANGUAGE_C;
}

const char *entry_scope_separator(Dwarf_Die *entry) {
    enum { FORTRAN_2018 = 0x2d, ADA_2005, ADA_2012 };
    switch (language_code(entry)) {
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
    case FORTRAN_2018:
        return "::";
    case DW_LANG_Ada83:
    case DW_LANG_Ada95:
    case ADA_2005:
    case ADA_2012:
        return "";
    case DW_LANG_Pascal83:
        return ".";
    default:
        return NULL;
    }
}

bool entry_is_scoped(Dwarf_Die *entry) {
    int code = language_code(entry);
    return code != DW_LANG_C && code != DW_LANG_C89 && code != DW_LANG_C99 && code != DW_LANG_C11 &&
           code != DW_LANG_Go && code != DW_LANG_Mips_Assembler;
}

static bool has_first_parameter_this(Dwarf_Die *entry) {
    Dwarf_Die declaration = entry_declaration(entry), child;
    if (dwarf_hasattr_integrate(entry, DW_AT_object_pointer)) return true;
    return dwarf_child(&declaration, &child) == 0 && dwarf_tag(&child) == DW_TAG_formal_parameter &&
           dwarf_hasattr(&child, DW_AT_artificial);
}

/* gcc also calls artificial what holds the programmer's own statements: lambdas, OpenMP bodies,
 * coroutines and the initialisers of globals. */
bool entry_is_generated(Dwarf_Die *entry) {
    Dwarf_Attribute attribute;
    Dwarf_Word defaulted = 0;
    dwarf_formudata(dwarf_attr_integrate(entry, DW_AT_defaulted, &attribute), &defaulted);
    if (defaulted) return true;
    if (!dwarf_hasattr_integrate(entry, DW_AT_artificial)) return false;
    const char *name = dwarf_diename(entry);
    return name && !starts_with(name, "operator()") && !strchr(name, '.') &&
           has_first_parameter_this(entry);
}

void count_variable_home(VariableHomes *homes, Dwarf_Die *variable) {
    Dwarf_Attribute location;
    Dwarf_Block expression;
    if (!dwarf_attr(variable, DW_AT_location, &location)) return;
    if (dwarf_formblock(&location, &expression) || !expression.length) {
        homes->elsewhere++;
        return;
    }
    unsigned first = expression.data[0];
    if (first == DW_OP_fbreg || first == DW_OP_breg6 || first == DW_OP_breg7)
        homes->in_frame++;
    else if (first >= DW_OP_reg0 && first <= DW_OP_reg31)
        homes->elsewhere++;
}

bool entry_is_unoptimised(Dwarf_Die *entry, VariableHomes homes) {
    Dwarf_Die unit;
    const char *producer =
        dwarf_diecu(entry, &unit, NULL, NULL) ? string_of(&unit, DW_AT_producer) : NULL;
    if (producer && starts_with(producer, "GNU ") && strstr(producer, " -g")) {
        const char *last = NULL;
        for (const char *at = producer; (at = strstr(at, " -O")); at++) last = at;
        return !last || last[3] == '0';
    }
    if (producer && starts_with(producer, "Go ")) return strstr(producer, " -N");
    return homes.in_frame >= 2 && homes.in_frame > 5 * homes.elsewhere;
}
