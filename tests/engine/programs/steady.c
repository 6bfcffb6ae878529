/* Preloaded, so that programs seed their hash tables alike in every run, and do not read
 * /proc/self/maps, which lists the engine's own memory. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

time_t time(time_t *result) {
    if (result) *result = 1;
    return 1;
}

int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    (void)thread, (void)attributes;
    return ENOENT;
}

ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    (void)flags;
    memset(buffer, 1, length);
    return (ssize_t)length;
}
