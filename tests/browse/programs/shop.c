// One hot line, which main reaches through two calls; a library call; and a second thread.
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifndef ORDERS
#define ORDERS 300
#endif
#define APART __attribute__((noipa))

static volatile unsigned long sink;

APART static unsigned long price(unsigned long item) {
    unsigned long sum = 0;
    for (unsigned long i = 0; i < 400; i++)   // the loop
        sum += (item ^ i) * (sum | 7) % 1009; // hottest
    return sum;
}

APART static void label(int order) {
    char text[64];
    snprintf(text, sizeof text, "order %d of %d, in %s", order, order + 1, "stock"); // formats
    sink += strlen(text);
}

APART static void checkout(void) {
    for (int order = 0; order < ORDERS; order++) {
        sink += price(order); // prices
        label(order);
    }
}

APART static void *restock(void *unused) {
    for (int i = 0; i < 20000; i++) sink += i; // restocks
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, restock, NULL);
    pthread_join(thread, NULL);
    checkout();
    return 0;
}
