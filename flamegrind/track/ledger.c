/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/ledger.h"

#include "track/scope.h"

typedef struct Account {
    uint64_t allocations, allocated; /* not yet published */
    uint64_t held, noted, noted_at;
    uint64_t published_peak;
    size_t blocks; /* that point here and are not forgotten */
    /* Set once its thread is merged. It then lasts only as long as its blocks. */
    struct Account *heir;
} Account;

static uint64_t total_held, highest, peak_number;

/* Declares `entry`, for each account: its `first` is the context, and its `value` the account. */
#define each_account(entry, ledger)                                                                \
    for (const TableEntry *entry = (ledger)->accounts.entries,                                     \
                          *end = entry ? entry + (ledger)->accounts.capacity : NULL;               \
         entry != end; entry++)                                                                    \
        if (entry->value)

static Account *account_of(Ledger *ledger, const Context *allocator) {
    if (ledger->latest_context == allocator) return ledger->latest;
    Account *account = table_get(&ledger->accounts, (uintptr_t)allocator, 0);
    if (!account) {
        account = host_allocate(sizeof *account);
        table_put(&ledger->accounts, (uintptr_t)allocator, 0, account);
    }
    ledger->latest_context = allocator;
    return ledger->latest = account;
}

static uint64_t held_at_peak(const Account *account) {
    return account->noted_at == peak_number ? account->noted : account->held;
}

static Account *about_to_change(Account *account) {
    if (account->heir) account = account->heir;
    account->noted = held_at_peak(account);
    account->noted_at = peak_number;
    return account;
}

LiveBlock ledger_allocate(Ledger *ledger, Context *allocator, Address address, uint64_t size) {
    Account *account = account_of(ledger, allocator);
    account->allocations++;
    account->allocated += size;
    account->blocks++;
    return (LiveBlock){address, size, account};
}

void ledger_restart_peak(void) {
    highest = total_held;
    peak_number++;
}

void ledger_hold(LiveBlock block) {
    if (!block.address) return;
    about_to_change(block.account)->held += block.size;
    total_held += block.size;
    if (total_held > highest) ledger_restart_peak();
}

void ledger_let_go(LiveBlock block) {
    if (!block.address) return;
    about_to_change(block.account)->held -= block.size;
    total_held -= block.size;
}

void ledger_forget(LiveBlock block) {
    if (block.address && !--block.account->blocks && block.account->heir)
        host_release(block.account, sizeof *block.account);
}

/* The cost is the calling instruction's, where that is known: the allocator did not ask for it. */
static void charge(Tree *tree, Context *allocator, EventId event, uint64_t amount) {
    if (!amount) return;
    Site *call = allocator->site;
    Context *caller = allocator->parent;
    if (!call || call->function != caller->function || caller->is_muted) {
        caller = allocator;
        call = site_at(allocator->function, 0);
    }
    context_charge(tree, caller, call, event, amount);
    scope_touch(tree, scope_of(tree, caller));
}

void ledger_publish(Ledger *ledger, Tree *tree) {
    each_account(entry, ledger) {
        Context *allocator = (Context *)(uintptr_t)entry->first;
        Account *account = entry->value;
        charge(tree, allocator, EVENT_ALLOCATIONS, account->allocations);
        charge(tree, allocator, EVENT_ALLOCATED, account->allocated);
        /* It may have fallen, and then the sum wraps round to the right figure. */
        charge(tree, allocator, EVENT_PEAK, held_at_peak(account) - account->published_peak);
        account->allocations = account->allocated = 0;
        account->published_peak = held_at_peak(account);
    }
}

void ledger_zero(Ledger *ledger) {
    each_account(entry, ledger) {
        Account *account = entry->value;
        account->allocations = account->allocated = account->published_peak = 0;
    }
}

/* A thread that others are merged into is never merged itself, so an heir has no heir. */
void ledger_merge(Ledger *into, Ledger *from, Graft *graft) {
    each_account(entry, from) {
        Account *account = about_to_change(entry->value);
        const Context *twin = graft_context(graft, (const Context *)(uintptr_t)entry->first);
        Account *heir = account->heir = about_to_change(account_of(into, twin));
        heir->allocations += account->allocations;
        heir->allocated += account->allocated;
        heir->held += account->held;
        heir->noted += account->noted;
        heir->published_peak += account->published_peak;
        if (!account->blocks) host_release(account, sizeof *account);
    }
    table_release(&from->accounts);
    *from = (Ledger){0};
}

void ledger_release(Ledger *ledger) {
    each_account(entry, ledger) host_release(entry->value, sizeof(Account));
    table_release(&ledger->accounts);
    *ledger = (Ledger){0};
}
