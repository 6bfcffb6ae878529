/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/fragment.h"

#include "native/exit.h"
#include "native/returns.h"
#include "native/targets.h"

enum { PAGE_BITS = 12, FRAGMENT_BUCKETS = 1 << 18, PAGE_BUCKETS = 1 << 12, STRETCH = 1024 };

typedef struct Dependent {
    Near fragment, next;
} Dependent;

typedef struct Page {
    Address number;
    Near dependents;
    Near next, older; /* with the same hash; among all */
} Page;

static Near fragment_buckets[FRAGMENT_BUCKETS], page_buckets[PAGE_BUCKETS];
/* So that forgetting touches no memory that was never used. */
static bool is_stretch_used[FRAGMENT_BUCKETS / STRETCH];
static Page *newest_page;
static size_t page_count;

/* Neighbours get neighbouring buckets, which keeps a small program's in a few pages. */
static size_t bucket_of(Address address) {
    return (address >> 3) % FRAGMENT_BUCKETS;
}

static Fragment *find_even_without_code(Address address) {
    Fragment *fragment = far(fragment_buckets[bucket_of(address)]);
    while (fragment && fragment->address != address) fragment = far(fragment->next);
    return fragment;
}

Fragment *fragment_find(Address address) {
    Fragment *fragment = find_even_without_code(address);
    return fragment && fragment->code ? fragment : NULL;
}

Fragment *fragment_at(Address address) {
    Fragment *fragment = find_even_without_code(address);
    if (fragment) return fragment;
    size_t bucket = bucket_of(address);
    fragment = cache_take(&cache.records, sizeof *fragment);
    *fragment = (Fragment){.address = address, .next = fragment_buckets[bucket]};
    fragment_buckets[bucket] = near(fragment);
    is_stretch_used[bucket / STRETCH] = true;
    return fragment;
}

void fragment_begin(Fragment *fragment, const uint8_t *code) {
    if (fragment->door) {
        aim_jump(far(fragment->door), code);
        targets_update(fragment->address, code);
    }
    fragment->code = near(code);
    fragment->is_for_vex = fragment->has_call_entry = false;
}

static Page *find_page(Address number) {
    Page *page = far(page_buckets[number % PAGE_BUCKETS]);
    while (page && page->number != number) page = far(page->next);
    return page;
}

static Page *add_page(Address number) {
    Page *page = cache_take(&cache.records, sizeof *page);
    *page = (Page){number, 0, page_buckets[number % PAGE_BUCKETS], near(newest_page)};
    page_buckets[number % PAGE_BUCKETS] = near(page);
    page_count++;
    return newest_page = page;
}

void fragment_depends_on(const Fragment *fragment, Address start, size_t size) {
    for (Address number = start >> PAGE_BITS; number <= (start + size - 1) >> PAGE_BITS; number++) {
        Page *page = find_page(number);
        if (!page) page = add_page(number);
        const Dependent *latest = far(page->dependents);
        if (latest && latest->fragment == near(fragment)) continue;
        Dependent *dependent = cache_take(&cache.records, sizeof *dependent);
        *dependent = (Dependent){near(fragment), page->dependents};
        page->dependents = near(dependent);
    }
}

/* A door is a jump, followed by the way to C. */
void fragment_discard(Fragment *fragment) {
    fragment->is_fallen_into = fragment->is_joined = false;
    if (!fragment->code) return;
    if (!fragment->door) {
        Exit *stale = exit_new(EXIT_STALE, ASIDE_NOTHING);
        stale->target = fragment->address;
        fragment->door = near(put_jump(&cache.stubs, NULL));
        put_jump(&cache.stubs, exit_stub(stale));
    }
    uint8_t *door = far(fragment->door);
    aim_jump(door, door);
    put_jump(&(Code){.at = far(fragment->code)}, door - JUMP_SIZE);
    fragment->code = 0;
}

/* False if there is no room left for doors. */
static bool discard_dependents(Page *page) {
    if (!page) return true;
    for (const Dependent *each = far(page->dependents); each; each = far(each->next)) {
        if (!cache_has_room()) return false;
        fragment_discard(far(each->fragment));
    }
    page->dependents = 0;
    return true;
}

void fragments_discard(Address start, uint64_t size) {
    if (!size) return;
    Address first = start >> PAGE_BITS;
    Address last = (start + size - 1 < start ? ~(Address)0 : start + size - 1) >> PAGE_BITS;
    bool has_room = true;
    if (last - first < page_count) {
        for (Address number = first; has_room && number <= last; number++)
            has_room = discard_dependents(find_page(number));
    } else {
        for (Page *page = newest_page; has_room && page; page = far(page->older))
            if (page->number >= first && page->number <= last) has_room = discard_dependents(page);
    }
    if (!has_room) fragments_forget();
}

void fragments_forget(void) {
    for (size_t i = 0; i < COUNT_OF(is_stretch_used); i++) {
        if (is_stretch_used[i])
            __builtin_memset(&fragment_buckets[i * STRETCH], 0, STRETCH * sizeof(Near));
        is_stretch_used[i] = false;
    }
    for (; newest_page; newest_page = far(newest_page->older))
        page_buckets[newest_page->number % PAGE_BUCKETS] = 0;
    page_count = 0;
    cache.records.at = cache.records.start;
    fragments_forget_code();
}

void fragments_forget_code(void) {
    for (size_t i = 0; i < FRAGMENT_BUCKETS; i++) {
        if (!is_stretch_used[i / STRETCH]) {
            i += STRETCH - 1;
            continue;
        }
        for (Fragment *each = far(fragment_buckets[i]); each; each = far(each->next))
            each->code = each->door = 0;
    }
    targets_forget();
    returns_forget();
    cache_empty_code();
}
