/* Two plug-ins are loaded in turn, at the same address, and are gone by the end. */
#include "work.h"
#ifdef PLUGIN
KEEP static void PLUGIN(long n) {
    spin(n);
}
void entry(long n) {
    PLUGIN(n);
    BARRIER();
}
#else
#include <dlfcn.h>
KEEP static void use(const char *path, long n) {
    void *plugin = dlopen(path, RTLD_NOW);
    ((void (*)(long))dlsym(plugin, "entry"))(n);
    dlclose(plugin);
}
int main(void) {
    use("./blur.so", 2 * UNIT);
    use("./sharpen.so", 6 * UNIT);
    return 0;
}
#endif
