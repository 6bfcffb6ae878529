/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/floating.h"

#include "core/valgrind.h"

enum { DEFAULT_MXCSR = 0x1f80, EXCEPTION_IS_PENDING = 0x80 };

/* The start of what fxsave writes. */
typedef struct Floating {
    uint16_t control, status;
    uint8_t rest_of_environment[20];
    uint32_t mxcsr, mxcsr_mask;
    uint8_t registers[8][16];
} Floating;

typedef struct Image {
    _Alignas(16) Floating floating;
    U128 xmm[16];
    uint8_t unused[96];
} Image;

#define VEX_X87 offsetof(Guest, guest_FTOP)
#define VEX_X87_SIZE (offsetof(Guest, guest_EMNOTE) - VEX_X87)

typedef struct Shadow {
    Floating exact;
    uint8_t vex_x87[VEX_X87_SIZE]; /* VEX's fields as they were when they last mirrored it */
    ULong vex_rounding;
    bool is_valid;
} Shadow;

_Static_assert(sizeof(Image) == 512 && sizeof(Shadow) <= sizeof(Guest), "the layouts fit");

static Image image;

static Shadow *shadow_of(Guest *guest) {
    return (Shadow *)(guest + 2);
}

static bool same_words(const void *one, const void *other, size_t size) {
    uint64_t difference = 0;
    for (size_t i = 0; i < size / sizeof difference; i++)
        difference |= ((const uint64_t *)one)[i] ^ ((const uint64_t *)other)[i];
    return !difference;
}

static void note_mirror(Guest *guest) {
    Shadow *shadow = shadow_of(guest);
    VG_(memcpy)(shadow->vex_x87, (char *)guest + VEX_X87, VEX_X87_SIZE);
    shadow->vex_rounding = guest->guest_SSEROUND;
    shadow->is_valid = true;
}

static void follow_vex(Guest *guest) {
    Shadow *shadow = shadow_of(guest);
    bool keeps_x87 =
        shadow->is_valid && same_words(shadow->vex_x87, (char *)guest + VEX_X87, VEX_X87_SIZE);
    bool keeps_mxcsr = shadow->is_valid && shadow->vex_rounding == guest->guest_SSEROUND;
    if (keeps_x87 && keeps_mxcsr) return;
    LibVEX_GuestAMD64_fxsave(guest, (HWord)&image);
    uint32_t mxcsr = keeps_mxcsr ? shadow->exact.mxcsr : image.floating.mxcsr;
    if (!keeps_x87) shadow->exact = image.floating;
    shadow->exact.mxcsr = mxcsr;
    note_mirror(guest);
}

/* VEX's conversion also takes the xmm registers from the image. */
static void mirror(Guest *guest) {
    for (size_t i = 0; i < COUNT_OF(image.xmm); i++)
        VG_(memcpy)(image.xmm[i], &guest->guest_YMM0 + i, sizeof *image.xmm);
    LibVEX_GuestAMD64_fxrstor((HWord)&image, guest);
    shadow_of(guest)->exact = image.floating;
    note_mirror(guest);
}

void floating_take(Guest *guest) {
    follow_vex(guest);
    image.floating = shadow_of(guest)->exact;
    __asm__ volatile("fxrstor64 %0" : : "m"(image));
}

void floating_give_back(Guest *guest) {
    static const uint32_t default_mxcsr = DEFAULT_MXCSR;
    __asm__ volatile("fxsave64 %0; ldmxcsr %1" : "=m"(image) : "m"(default_mxcsr));
    if (image.floating.status & EXCEPTION_IS_PENDING) __asm__ volatile("fninit");
    if (!same_words(&image.floating, &shadow_of(guest)->exact, sizeof(Floating))) mirror(guest);
}

void floating_reset(Guest *guest) {
    VG_(memset)((char *)guest + VEX_X87, 0, VEX_X87_SIZE);
    guest->guest_SSEROUND = Irrm_NEAREST;
    shadow_of(guest)->is_valid = false;
}
